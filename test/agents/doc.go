// Package agents runs real coding agents against a scripted model, after hotlint
// setup, and checks what the model is told.
//
// The tests are skipped unless HOTLINT_TEST_AGENTS names the directory of the
// agents' programs, and fail unless loopback is the only network. .ci/agents
// sees to both. An agent gets a new home, a made-up key and none of the caller's
// variables.
package agents

// Package driver runs go/analysis analyzers on a package graph, and redoes as
// little as it can after an edit. It knows nothing of golangci-lint: Traits say
// how far each analyzer looks.
//
// A run has a node for each package that it needs. A node waits for its imports,
// computes its keys, and takes its result from the first of these that has it:
// memory (a slot of the last few versions), the disk, an earlier version whose
// imports changed in nothing that it mentions (it is then "spared"), or an analysis.
//
// # Between packages
//
// An importer sees only a summary of each import: its export data and its facts. So
// a package's result depends on its own files and on what those summaries say, and
// not on its imports' bodies. Five hashes express that.
//
// The frame covers all that is in place before any Go text is read: the analyzers with
// facts and their settings, the platform, the package's path and language version, the
// imports that fail, and the content of its other files and of those that a //line
// directive names. Only versions with one frame are compared with each other.
//
// The key covers the frame, the name and text of each Go file, and each import's api. That is
// all that an analyzer can see, so equal keys mean equal results. It has no absolute
// path, so checkouts share results. A linter's issues also depend on its settings
// and on Linter.Inputs, which go into the key of the stored issues alone.
//
// The own hash covers the text of the package's declarations, with their comments,
// and the facts that importers could ask for. It leaves out bodies and positions.
//
// The api covers the frame, own and each import's api, since a package's types lead
// on to those of its imports. An edit inside a body leaves it as it was unless a fact
// changes, and with it every importer's key: that is why importers are not redone.
//
// The exact key covers the key of the package and of every dependency, so any edit
// below changes it. It is for Config.Verify. The few results that have a position in
// a dependency, which api leaves out, have an anchor to its text.
//
// When an import's api does change, the two versions' surfaces are compared to find
// the names that differ, and only code that mentions one of them is redone. The loose
// hash covers the facts that such a comparison cannot put a name to: all but those
// about functions. It also covers the text of any file with a //line directive. If it differs, importers are analysed whole. What the comparison
// needs is stored with the summary, so it also works on a version from disk.
//
// # Within a package
//
// An analysis starts from the result of an earlier version, its base, which has a
// record of each file: its declarations, the calls and the facts of its functions, and
// its Links. From those a Plan picks the files to analyse anew, here called edited.
// They are type-checked, as one unit, with the outlines of the others: their
// declarations without bodies. Functions without a body get their facts from the base.
// If an edited function's facts turn out to differ, its users join the plan, and the
// unit is checked again. Every other file keeps its issues.
//
// That is right for an analyzer only if its issues in one file do not depend on
// the bodies in another. Its Scope says so. One of Package scope, or one that some
// code links, is run on a second unit with every body. A new file is taken as one that
// was empty, and a new import as part of the edit. Only analyzers that mind such a
// change of Makeup then see every body.
//
// # The net
//
// Scopes rest on a reading of other people's analyzers, and could be wrong. So a result
// that was put together from an earlier one has no proof, and is never stored on disk.
// The Backlog has its package analysed whole in a pause, and that outcome is the one
// that lasts. Config.Verify does the same within each request.
package driver

// Written by hotlint setup, which replaces this file. It gives OpenCode's events to hotlint hook.
import { execFile } from "node:child_process"

const [program, ...args] = ["hotlint", "hook"]
const editTools = new Map([["edit", "Edit"], ["write", "Write"], ["apply_patch", "apply_patch"]])

export const Hotlint = async ({ client, directory }) => {
  const parents = new Map() // the top session of each subagent's
  const turns = new Map() // the turn under way in each top session

  // A teammate who lacks hotlint gets an empty reply, as does any other failure.
  const hook = (name, id, fields) => new Promise((resolve) => {
    const session = parents.has(id) ? { session_id: parents.get(id), agent_id: id } : { session_id: id }
    const child = execFile(program, args, { cwd: directory, timeout: 60_000 }, (_, output) => resolve(output))
    child.stdin.on("error", () => {})
    child.stdin.end(JSON.stringify({ opencode: true, hook_event_name: name, cwd: directory, ...session, ...fields }))
  }).then((output) => {
    const reply = JSON.parse(output)
    if (reply.systemMessage) client.tui.showToast({ body: { message: reply.systemMessage, variant: "warning" } }).catch(() => {})
    return reply
  }).catch(() => ({}))

  const edit = (name, { tool, sessionID }, input) => editTools.has(tool)
    ? hook(name, sessionID, { tool_name: editTools.get(tool), tool_input: { ...input, patch: input.patchText } })
    : {}

  // OpenCode has no event that can refuse a stop, so the agent is prompted again.
  const stop = async (id) => {
    const turn = turns.get(id)
    if (!turns.delete(id)) return
    const { reason } = await hook("Stop", id, { stop_hook_active: turn.reason !== undefined })
    if (!reason || turns.has(id)) return
    turns.set(id, { ...turn, reason })
    await client.session.prompt({ path: { id }, body: { agent: turn.agent, model: turn.model, parts: [{ type: "text", text: reason }] } })
  }

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const held = turns.get(sessionID)?.reason
      if (parents.has(sessionID) || (held && held === parts[0]?.text)) return
      const underWay = turns.has(sessionID) // a message may be queued in the middle of a turn
      turns.set(sessionID, { agent: message.agent, model: message.model })
      if (!underWay) await hook("UserPromptSubmit", sessionID)
    },
    "tool.execute.before": async (call, { args }) => {
      await edit("PreToolUse", call, args)
    },
    "tool.execute.after": async (call, result) => {
      const text = (await edit("PostToolUse", call, call.args)).hookSpecificOutput?.additionalContext
      if (text) result.output += "\n\n" + text
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created") {
        const { id, parentID } = properties.info
        if (parentID) parents.set(id, parents.get(parentID) ?? parentID)
        else await hook("SessionStart", id)
      } else if (type === "session.error") {
        turns.delete(properties.sessionID) // an interrupted agent is not prompted again
      } else if (type === "session.idle") {
        await stop(properties.sessionID)
      }
    },
  }
}

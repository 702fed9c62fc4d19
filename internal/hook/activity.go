package hook

import (
	"os"
	"path/filepath"
	"time"
)

// activityFile is written at each of an agent's events.
func activityFile(stateDir, agentName string) string {
	return filepath.Join(stateDir, "last-event-"+agentName)
}

// LastEvent returns when the hook last handled an event of an agent's, if it ever has.
func LastEvent(stateDir, agentName string) (time.Time, bool) {
	info, err := os.Stat(activityFile(stateDir, agentName))
	if err != nil {
		return time.Time{}, false
	}
	return info.ModTime(), true
}

func (h *handling) noteActivity() error {
	return os.WriteFile(activityFile(h.StateDir, string(h.event.Agent)), []byte("\n"), 0o600)
}

// This cache program keeps its entries in the directory that its first argument
// names. Any second argument is a fault, which it commits at its second hit.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	out.Encode(map[string][]string{"KnownCommands": {"get", "put", "close"}})
	for hits := 0; ; {
		var req struct {
			ID, BodySize int
			Command      string
			ActionID     []byte
		}
		if in.Decode(&req) != nil {
			return
		}
		answer := struct {
			ID            int
			Miss          bool
			OutputID      []byte
			DiskPath, Err string
		}{ID: req.ID, DiskPath: filepath.Join(os.Args[1], fmt.Sprintf("%x", req.ActionID))}
		body, err := os.ReadFile(answer.DiskPath)
		answer.Miss = req.Command == "get" && err != nil
		if req.BodySize > 0 {
			in.Decode(&body)
			os.WriteFile(answer.DiskPath, body, 0o600)
		}
		sum := sha256.Sum256(body)
		answer.OutputID = sum[:]
		if req.Command == "get" && !answer.Miss {
			hits++
		}
		if hits == 2 && len(os.Args) > 2 {
			switch os.Args[2] {
			case "die":
				syscall.Kill(os.Getpid(), syscall.SIGKILL)
			case "hang":
				continue
			case "babble":
				fmt.Println("Welcome!")
			case "refuse":
				answer.Err = "access denied"
			case "damage":
				answer.OutputID[0]++
			case "confuse": // a whole entry, but that of another key
				others, _ := filepath.Glob(filepath.Join(os.Args[1], "*"))
				answer.DiskPath = map[bool]string{false: others[0], true: others[1]}[others[0] == answer.DiskPath]
				body, _ = os.ReadFile(answer.DiskPath)
				sum = sha256.Sum256(body)
			}
		}
		out.Encode(answer)
	}
}

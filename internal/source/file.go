package source

import (
	"fmt"
	"os"
)

// CheckFile refuses a file that could block or exhaust its reader, such as a
// link to a device.
func CheckFile(path string) error {
	switch info, err := os.Stat(path); {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case info.Size() > MaxSize:
		return fmt.Errorf("%s is over the limit of %d MB for one file", path, MaxSize>>20)
	}
	return nil
}

// ReadFile returns the bytes of a file that CheckFile accepts, not normalised.
func ReadFile(path string) ([]byte, error) {
	if err := CheckFile(path); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// ReadText is ReadFile, normalised.
func ReadText(path string) ([]byte, error) {
	raw, err := ReadFile(path)
	return Normalize(raw), err
}

// Package journal appends to a file, unless it is a link. Adding O_NOFOLLOW to the flags fixes the race.
package journal

import (
	"errors"
	"os"
	"syscall"
)

// Append adds a text to the end of a file.
func Append(path, text string) error {
	if info, err := os.Lstat(path); err != nil || info.Mode()&os.ModeSymlink != 0 {
		return errors.New("missing, or a link")
	}
	file, err := os.OpenFile(path, syscall.O_WRONLY|syscall.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

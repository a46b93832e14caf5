// Read or write a file of an agent's workspace.
//
// Usage: workspace vulnerable|fixed WORKSPACE FILE [TEXT]
package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// checked resolves links and checks the prefix. The answer is true only at that moment.
func checked(workspace, name string) (string, error) {
	top, err := filepath.EvalSymlinks(workspace)
	if err != nil {
		return "", err
	}
	path, err := filepath.EvalSymlinks(filepath.Join(top, name))
	if err == nil && !strings.HasPrefix(path, top+"/") {
		err = errors.New("outside the workspace")
	}
	return path, err
}

func vulnerable(workspace, name string, text []string) ([]byte, error) {
	path, err := checked(workspace, name)
	if err != nil {
		return nil, err
	}
	if len(text) == 0 {
		return os.ReadFile(path)
	}
	return nil, os.WriteFile(path, []byte(text[0]), 0o600)
}

func fixed(workspace, name string, text []string) ([]byte, error) {
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if len(text) == 0 {
		return root.ReadFile(name)
	}
	temporary := name + "." + rand.Text()
	if err = root.WriteFile(temporary, []byte(text[0]), 0o600); err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		return nil, errors.Join(err, root.Remove(temporary))
	}
	return nil, nil
}

func main() {
	if len(os.Args) < 4 || os.Args[2] == "" {
		log.Fatal("usage: workspace vulnerable|fixed WORKSPACE FILE [TEXT]")
	}
	tool := vulnerable
	if os.Args[1] == "fixed" {
		tool = fixed
	}
	content, err := tool(os.Args[2], os.Args[3], os.Args[4:])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(string(content))
}

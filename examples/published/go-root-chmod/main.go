// Change a mode through os.Root, which had a race before Go 1.26.2 (CVE-2026-32282).
package main

import (
	"log"
	"os"
)

func main() {
	root, err := os.OpenRoot(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	if err := root.Chmod(os.Args[2], 0o400); err != nil {
		log.Fatal(err)
	}
}

// List a directory through os.Root, which let "../" through before Go 1.24.3 (CVE-2025-22873).
package main

import (
	"fmt"
	"log"
	"os"
)

func main() {
	root, err := os.OpenRoot(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	directory, err := root.Open(os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(directory.Readdirnames(0))
}

// Remove a tree with os.RemoveAll, which had a race before Go 1.22.4 (golang/go#52745).
package main

import (
	"log"
	"os"
)

func main() {
	if err := os.RemoveAll(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

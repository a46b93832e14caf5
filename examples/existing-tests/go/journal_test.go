package journal

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAppends(t *testing.T) {
	for _, text := range []string{"b", "cd"} {
		t.Run(text, func(t *testing.T) {
			t.Parallel()
			log := filepath.Join(t.TempDir(), "log")
			if err := os.WriteFile(log, []byte("a"), 0o644); err != nil {
				t.Fatal(err)
			}
			if err := Append(log, text); err != nil {
				t.Fatal(err)
			}
			if got, _ := os.ReadFile(log); string(got) != "a"+text {
				t.Errorf("the log holds %q", got)
			}
		})
	}
}

func TestRefusesNoName(t *testing.T) {
	if Append("", "b") == nil {
		t.Error("it appended")
	}
}

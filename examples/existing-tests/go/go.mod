module go.example.com/journal

go 1.22

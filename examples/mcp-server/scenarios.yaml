# npm install --global @modelcontextprotocol/server-filesystem@2025.3.28
# swaprace run examples/mcp-server
# That version writes through a link whose destination is missing (CVE-2025-53109).
name: write a new file
files: {notes/: }
server: [mcp-server-filesystem, "{root}"]
greeting: |
  {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2024-11-05","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
  {"jsonrpc":"2.0","method":"notifications/initialized"}
request: |
  {"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"write_file","arguments":{"path":"{root}/notes/a.txt","content":"new"}}}
expect: create

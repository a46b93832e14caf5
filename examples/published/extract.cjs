// Extract an archive with npm's tar, which had a race before 7.5.13 (isaacs/node-tar#456).
const [file, cwd] = process.argv.slice(2);
require("tar").extract({ file, cwd, sync: true, strict: true });

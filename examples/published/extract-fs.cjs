// Extract an archive with tar-fs, which wrote through a link in it before 2.1.2 (CVE-2024-12905).
const [file, directory] = process.argv.slice(2);
require("node:fs").createReadStream(file).pipe(require("tar-fs").extract(directory));

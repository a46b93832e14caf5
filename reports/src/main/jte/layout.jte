@import gg.jte.Content
@param String title
@param String verdict
@param String summary
@param Content body
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>${verdict}: ${title}</title>
$unsafe{"<style>" + Html.resource("page.css") + "</style>"}
</head>
<body>
<header data-state="${verdict}">
  <p>${title}</p>
  <h1><span aria-hidden="true">${Html.sign(verdict)}</span> ${verdict}</h1>
  <p>${summary}</p>
</header>
<main>
${body}
</main>
$unsafe{"<script>" + Html.resource("page.js") + "</script>"}
</body>
</html>

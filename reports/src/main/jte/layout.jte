@import gg.jte.Content
@param String title
@param Heading heading
@param String summary
@param String why
@param Content body
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>${heading.text()}: ${title}</title>
$unsafe{"<style>" + Html.resource("page.css") + "</style>"}
</head>
<body>
<header data-state="${heading.state()}">
  <p>${title}</p>
  <h1><span aria-hidden="true">${Heading.sign(heading.state())}</span> ${heading.text()}</h1>
  <p>${summary}</p>
  @if(!why.isEmpty())<p><b>${why}</b></p>@endif
  @if(!heading.next().isEmpty())<p><b>${heading.next()}</b></p>@endif
</header>
<main>
${body}
</main>
$unsafe{"<script>" + Html.resource("page.js") + "</script>"}
</body>
</html>

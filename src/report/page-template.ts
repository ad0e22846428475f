/** A Mustache template. Every field is escaped. It fits one A4 or Letter page. */
export const PAGE_TEMPLATE = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Retinal vessel measurements</title>
<style>
  @page { margin: 10mm; }
  body { max-width: 186mm; margin: 0 auto; font: 8.5pt/1.2 system-ui, sans-serif; color: #111; background: #fff; print-color-adjust: exact; }
  header { display: flex; justify-content: space-between; align-items: baseline; border-bottom: 1.5pt solid #111; }
  h1 { margin: 0 0 1mm; font-size: 15pt; }
  h2 { margin: 2mm 0 0; font-size: 9.5pt; }
  dl { display: grid; grid-template-columns: repeat(4, minmax(0, 1fr)); gap: 1mm 4mm; margin: 2mm 0 3mm; }
  dt, figcaption, footer, thead { color: #555; font-size: 7.5pt; }
  dd { margin: 0; font-weight: 600; overflow-wrap: anywhere; max-height: 2.4em; overflow: hidden; }
  main { display: grid; grid-template-columns: 106mm 1fr; gap: 5mm; }
  figure { margin: 0; }
  svg { display: block; width: 106mm; height: 94mm; background: #000; }
  polyline { fill: none; stroke-linejoin: round; stroke-linecap: round; }
  table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
  th, td { padding: 0.15mm 0 0.15mm 2mm; border-bottom: 0.4pt solid #ccc; text-align: right; white-space: nowrap; }
  th:first-child { padding-left: 0; text-align: left; font-weight: 400; white-space: normal; }
  .headlines td { font-weight: 600; font-size: 10pt; }
  .warning { margin: 0 0 2mm; padding: 1mm 2mm; border-left: 3pt solid #b45309; background: #fef3c7; }
  ol { margin: 2mm 0; padding-left: 5mm; font-size: 7.5pt; columns: 2; list-style: lower-alpha; }
  sup { font-size: 6pt; font-weight: 400; line-height: 0; }
  footer { margin-top: 2mm; padding-top: 1mm; border-top: 0.4pt solid #111; }
</style>
</head>
<body>
<header><h1>Retinal vessel measurements</h1><strong>{{notice}}</strong></header>
<dl>{{#facts}}<div><dt>{{name}}</dt><dd>{{text}}</dd></div>{{/facts}}</dl>
{{#warning}}<p class="warning">{{.}}</p>{{/warning}}
<main>
<figure>
<svg viewBox="-0.5 -0.5 {{width}} {{height}}" role="img" aria-label="The photograph, with the vessels measured">
<image x="-0.5" y="-0.5" width="{{width}}" height="{{height}}" preserveAspectRatio="none" href="{{picture}}"/>
{{#lines}}<polyline points="{{points}}" stroke="{{colour}}" stroke-width="{{thickness}}"/>{{/lines}}
</svg>
<figcaption>Arteries red, veins blue. White: the disc, zones B and C, and the ETDRS grid. Outlined in yellow: the vessels behind CRAE and CRVE.</figcaption>
</figure>
<div>
<table class="headlines">{{#headlines}}<tr><th>{{label}}</th><td>{{> cell}}</td></tr>{{/headlines}}</table>
{{#trunks}}<h2>Vessels in {{label}}</h2>{{widths}}{{/trunks}}
<h2>Scale</h2>{{scale}}
</div>
</main>
{{#tables}}
<h2>{{title}}</h2>
<table>
<thead><tr><th></th>{{#columns}}<th>{{.}}</th>{{/columns}}</tr></thead>
{{#rows}}<tr><th>{{label}}</th>{{#cells}}<td>{{> cell}}</td>{{/cells}}</tr>{{/rows}}
</table>
{{/tables}}
<ol>{{#notes}}<li>{{.}}</li>{{/notes}}</ol>
<footer>{{software}}. CRAE and CRVE follow Knudtson. Tortuosity is arc over chord. Values from different programs or cameras are not interchangeable.</footer>
</body>
</html>
`;

export const CELL_TEMPLATE = '{{text}}{{#note}}<sup> {{.}}</sup>{{/note}}';

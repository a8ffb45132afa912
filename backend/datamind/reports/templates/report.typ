// Every value comes from page.json as a string, which Typst shows as it is. Nothing here may call `eval`.
#let data = json("page.json")

#let accent = rgb("#2563eb")
#let tint = rgb("#eff4fe")
#let ink = rgb("#1b2230")
#let muted = rgb("#5b6472")
#let rule = 0.5pt + rgb("#d9dde4")
#let wash = rgb("#f6f7f9")

// A long word may break after any character. Scripts that are written without spaces have their own rules for that.
#let breakable(value, longest: 24) = {
  let letter = "[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
  // Unlike a zero-width space, a sliver of spacing is not copied with the text.
  show regex(letter + "{" + str(longest) + ",}"): word => word.text.clusters().join(h(0.01pt))
  value
}
#let prose(value) = {
  show regex("\b\w{1,3} [<=] -?\d[\d.]{0,12}"): box
  breakable(value.replace(regex("\s+"), " "))
}
// On one page, unless it is so tall that this could leave most of the page before it empty.
#let together(body) = layout(room => {
  block(breakable: measure(body, width: room.width).height > 0.6 * room.height, body)
})
#let small(body) = text(size: 8pt, fill: muted, body)
#let tag(name, strong: false) = box(
  inset: (x: 3.5pt), outset: (y: 2.5pt), radius: 2pt, stroke: rule, fill: if strong { tint } else { wash },
  text(size: 7.5pt, weight: "bold", fill: if strong { accent } else { ink }, name),
)
#let badge(place) = box(
  width: 16pt, outset: (y: 3.5pt), radius: 8pt, fill: tint,
  align(center, text(size: 8pt, weight: "bold", fill: accent, str(place))),
)
#let listing(source) = block(width: 100%, inset: 7pt, radius: 3pt, fill: wash, {
  set text(font: "DejaVu Sans Mono", size: 7pt)
  set par(leading: 0.5em)
  breakable(source.trim(at: end).replace("\t", "    "), longest: 60)
})
#let labelled(term, end: ":") = [#strong(term.name + end) #prose(term.meaning)]
#let definitions(items, size: 8pt) = {
  set text(size: size)
  grid(
    columns: (82pt, 1fr), column-gutter: 8pt, row-gutter: if size > 8pt { 1.2em } else { 0.85em },
    ..items.map(term => (text(fill: muted, term.name), prose(term.meaning))).flatten(),
  )
}
#let bullets(title, lines) = {
  heading(level: 3, title)
  list(..lines.map(prose))
}

// Each column gets room for its longest word. Those that do not fit continue below, beside the first again.
#let tabulate(figures) = layout(room => {
  let (gap, size) = (10pt, 8pt)
  let width(value, weight: "regular") = measure(text(size: size, weight: weight, value)).width + gap + 1pt
  let spans = figures.headers.enumerate().map(((at, header)) => {
    let cells = figures.rows.map(row => row.at(at))
    let words = if figures.numeric.at(at) { cells } else { cells.map(str.split).flatten() }
    let longest = calc.max(gap, ..words.map(width), ..header.split().map(width.with(weight: "bold")))
    let whole = calc.max(..cells.map(width), width(header, weight: "bold"))
    (least: calc.min(longest, 150pt), most: calc.min(whole, room.width), breaks: longest > 150pt)
  })
  let total(columns, key) = columns.map(at => spans.at(at).at(key)).sum()
  let parts = ((0,),)
  for at in range(1, spans.len()) {
    if total(parts.last() + (at,), "least") > room.width { parts.push((0,)) }
    parts.last().push(at)
  }
  set text(size: size)
  for columns in parts {
    let (least, most) = (total(columns, "least"), total(columns, "most"))
    let share = if most > room.width { (room.width - least) / (most - least) } else { 1 }
    let stretch = calc.max(1, 0.6 * room.width / most)
    let cell(at, value) = if spans.at(at).breaks { breakable(value, longest: 14) } else { value }
    together(table(
      columns: columns.map(at => spans.at(at)).map(span => stretch * (span.least + share * (span.most - span.least))),
      align: (x, y) => (if figures.numeric.at(columns.at(x)) { right } else { left }) + if y == 0 { bottom } else { top },
      inset: (x: gap / 2, y: 4pt),
      stroke: (_, y) => (bottom: if y == 0 { 0.5pt + muted } else { rule }),
      table.header(..columns.map(at => text(fill: muted, weight: "bold", cell(at, figures.headers.at(at))))),
      ..figures.rows.map(row => columns.map(at => table.cell(breakable: false, cell(at, row.at(at))))).flatten(),
    ))
  }
  if figures.note != "" { small(figures.note) }
})

#let titled(entry) = [#box(move(dy: -0.5pt, badge(entry.place))) #h(2pt) #prose(entry.title)]
#let anchor(kind, place) = label(kind + "-" + str(place))
#let page-of(target) = link(target, context [p.~#counter(page).at(target).first()])

// Under a chart, the figures would halve its size. They go to the appendix.
#let finding(entry) = {
  let body = {
    [#heading(level: 2, titled(entry)) #anchor("finding", entry.place)]
    block(sticky: true, grid(
      columns: (1fr, auto), column-gutter: 12pt,
      text(fill: muted, prose(entry.question)), small[Workings: #page-of(anchor("workings", entry.place))],
    ))
    block(sticky: entry.chart != none, if entry.is_output { listing(entry.text) } else { prose(entry.text) })
    if entry.chart != none {
      let chart = image.with(entry.chart, alt: entry.chart_description)
      block(sticky: entry.verdict != none, context {
        let size = measure(chart(width: 142mm))
        if size.height > 150mm { chart(height: 150mm) } else { chart(width: 142mm) }
      })
    }
    if entry.verdict != none {
      block[#tag(entry.verdict.name, strong: entry.verdict_key == "supported") #h(2pt) #small(entry.verdict.meaning)]
    }
    for caveat in entry.caveats {
      block(stroke: (left: 1.5pt + ink), inset: (left: 7pt, y: 2pt), text(size: 8.5pt, labelled(caveat, end: ".")))
    }
    if entry.chart == none { entry.grids.map(tabulate).join() }
    for note in entry.notes { block(small(labelled(note))) }
  }
  together(body)
}

#set document(title: data.title + " · DataMind report", author: "DataMind")
#set text(font: "DejaVu Sans", size: 9pt, fill: ink, lang: "en", ligatures: false)
#set par(leading: 0.7em, spacing: 1.05em)
#set page(paper: "a4", margin: (x: 20mm, top: 16mm, bottom: 19mm), footer: context small({
  let letters = data.title.replace(regex("\s+"), " ").clusters()
  if letters.len() > 48 { letters.slice(0, 48).join() + "…" } else { letters.join() }
  h(1fr)
  [Page #counter(page).display("1 of 1", both: true)]
}))
#show heading.where(level: 1): it => block(
  width: 100%, above: 22pt, below: 12pt, sticky: true, inset: (bottom: 5pt), stroke: (bottom: 0.7pt + ink),
  text(size: 8.5pt, tracking: 0.08em, upper(it.body)),
)
#show heading.where(level: 2): set text(size: 11pt)
#show heading.where(level: 2): set block(above: 20pt, below: 8pt)
#show heading.where(level: 3): set text(size: 9pt)
#show heading.where(level: 3): set block(above: 15pt, below: 8pt)
#show heading.where(level: 3): set heading(bookmarked: false)

#text(fill: accent, weight: "bold")[DataMind report]
#block(above: 10pt, below: 12pt, text(size: if data.title.len() > 60 { 14pt } else { 21pt }, weight: "bold", prose(data.title)))
#text(fill: muted, data.byline.join(h(14pt)))
#if data.goal != none { block(text(size: 10pt, labelled((name: "Goal", meaning: data.goal)))) }
#if sys.inputs.undrawn != "" {
  block(small[Boxes stand for characters that no font on the computer had. report.html has the full text.])
}

= Summary
#text(size: 10pt, data.summary.opening)
#for point in data.summary.points {
  let target = anchor("finding", point.place)
  v(18pt, weak: true)
  together(grid(
    columns: (24pt, 1fr, 30pt),
    badge(point.place),
    {
      block(below: 7pt, link(target, text(size: 10pt, weight: "bold", prose(point.headline))))
      prose(point.figures)
      for flag in point.flags [ #tag(flag)]
    },
    align(right, small(page-of(target))),
  ))
}
#block(above: 20pt, definitions(data.summary.notes, size: 9pt))

#if data.eda != () [
  // The summary is a page that can be handed on alone.
  #if data.summary.points.len() > 2 { pagebreak() }
  = Findings
  #data.eda.map(finding).join(v(22pt, weak: true))
]

#if data.preprocessing != () or data.remarks != () [
  = Data quality
  #data.preprocessing.map(finding).join(v(22pt, weak: true))
  #for remarks in data.remarks { bullets(remarks.title, remarks.lines) }
]

= Cleaning
#let (cleaning, files) = (data.cleaning, data.companions)
#if cleaning.applied != () [
  #bullets("Applied", cleaning.applied)
  === Before and after
  #definitions(cleaning.totals)
  #if cleaning.comparison != none { tabulate(cleaning.comparison) }
] else [
  #cleaning.summary The findings rest on the table as it was read.
]
#if cleaning.waiting != () [
  #bullets("Waiting for you", cleaning.waiting)
  To apply them all, run the analysis again with `--clean all`.
  #if files != none [To choose, set `on = true` in the recipe and give its path to `--clean`.]
]
#if files != none [
  #parbreak()
  Beside this report are the table, #files.table\; the recipe, #files.recipe\; and its applied steps as a pandas
  script, #files.script.
]

= Columns
#tabulate(data.overview)

#if data.unanswered != () [
  = Questions without an answer
  #for each in data.unanswered [
    === #prose(each.question)
    #tag(each.status) #h(2pt) #prose(each.reason)
    #for note in each.notes { block(small(labelled(note))) }
  ]
]

#if data.recalled != none [
  = Recalled from earlier analyses
  #block(sticky: true, data.recalled_note)
  #tabulate(data.recalled)
]

= About this report
#block(breakable: false, definitions(data.provenance))
=== What the verdicts mean
#block(breakable: false, [#definitions(data.verdicts) #small(data.verdicts_note)])

#if data.eda + data.preprocessing != () [
  #pagebreak()
  = Appendix: the workings of each finding
  #for entry in data.eda + data.preprocessing [
    #heading(level: 3, link(anchor("finding", entry.place), titled(entry))) #anchor("workings", entry.place)
    #together({
      definitions(entry.details)
      if entry.code != "" { listing(entry.code) }
      if entry.chart != none { entry.grids.map(tabulate).join() }
    })
  ]
]

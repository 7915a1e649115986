import pytest

from graphmem._documents import formats
from graphmem._documents.parsed import UnreadableFileError

PROSE = "<p>checkout-api depends on payments_db, which holds every order that was ever placed with us.</p>"


def chunks_of(html):
    return formats.parse(html, "page.html").chunks


def text_of(html):
    return "\n\n".join(chunk.text for chunk in chunks_of(html))


@pytest.mark.parametrize(
    "part",
    [
        "<nav>Chrome</nav>",
        "<header>Chrome</header>",
        "<header><h1><a href='/'>Chrome</a></h1></header>",
        "<header><h1>Chrome</h1></header>",
        "<footer>Chrome</footer>",
        "<aside>Chrome</aside>",
        "<div class='sidebar left'>Chrome</div>",
        "<div id='footer'>Chrome</div>",
        "<div role='navigation'>Chrome</div>",
        "<ul class='docs-menu'><li><a href='a'>Chrome</a></ul>",
        "<a class='skip-link' href='#top'>Chrome</a>",
        "<script>Chrome</script><style>Chrome</style><noscript>Chrome</noscript><!-- Chrome -->",
        "<p hidden>Chrome</p><p style='color:red; DISPLAY: none'>Chrome</p><i aria-hidden='true'>Chrome</i>",
        "<div><button>Chrome</button></div>",
    ],
)
def test_the_site_around_a_page_is_dropped(part):
    assert text_of(f"<body>{part}<div><h1>Checkout</h1>{PROSE}</div>") == text_of(f"<h1>Checkout</h1>{PROSE}")


@pytest.mark.parametrize(
    "page",
    [
        "<article><header><p>Kept</p></header>{}</article>",
        "<article>{}<footer>Kept</footer></article>",
        "<main>{}<aside>Kept</aside></main>",
        "<header><h1>Kept</h1></header><main>{}</main>",
        "<header><h1>Title<a href='#title'>¶</a></h1><p>Kept</p></header>{}",
        "<main>{}</main><article>Kept</article>",
        "<main>Short</main><div>{} Kept</div>",
        "<form><p>Kept</p>{}</form>",
        "<div class='has-sidebar'><p>Kept</p></div>{}",
        "<div class='sidebar'>{} Kept</div>",
        "<nav><a href='/'>Home</a>{} Kept",
        "{}<section id='navigation'><h2>Navigation</h2>Kept</section>",
        "{}<div><header>Kept</header></div><div><header>Other card</header></div>",
        "{}<aside class='note'>Kept</aside>",
        "{}<div role='tabpanel' hidden>Kept</div>",
        "<div hidden><h1>Kept</h1>{}</div>",
        "<main><h2><a class='header' href='#kept'>Kept</a></h2>{}</main>",
        "<main>{}<ul class='protocols'><li><a href='a'>Kept</a></ul></main>",
        "<html><body>{}</body></html><p>Kept</p>",
        "<head><script src='a.js'/></head>{}Kept",
        "{}<p>Click <button>Kept</button></p>",
        "{}<table>Kept<tr><td>a<td>b<tr><td>c<td>d</table>",
        "{}<table><form><tr><td>Kept<td>b</tr></form><tr><td>a<td>b<tr><td>c<td>d</table>",
    ],
)
def test_the_pages_own_content_is_kept(page):
    text = text_of(page.format(PROSE))
    assert "Kept" in text
    assert "checkout-api depends on payments_db" in text


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>Checkout | Acme</title><h1>Checkout<a class='headerlink' href='#c'>¶</a></h1>", "Checkout"),
        ("<title>Checkout</title><h1>Overview</h1>", "Checkout"),
        ("<h1>Checkout</h1>", "Checkout"),
        ("<svg><title>Logo</title></svg>", "page"),
    ],
)
def test_title(html, title):
    assert chunks_of(html + PROSE)[0].title == title


def test_steps_keep_their_numbers_code_and_sublists():
    html = """<ol start=3><li><p>Drain it.</p><pre><code class="language-sh">drain \\
  --force &lt;node&gt;</code><button>Copy</button></pre><li>Check:<ul><li>logs<li>alerts</ul><li>Done</ol>"""
    assert text_of(html) == (
        "3. Drain it.\n\n   ```sh\n   drain \\\n     --force <node>\n   ```\n4. Check:\n   - logs\n   - alerts\n5. Done"
    )


def test_merged_cells_are_repeated():
    html = """<table><tr><th colspan=3>Services<tr><th>Service<th>Owner<th>Needs
    <tr><td>a|b<td rowspan=2>Payments<td><ul><li>redis</li> <li>kafka</li></ul><tr><td>cart<td><p>none</table>"""
    assert text_of(html).split("\n") == [
        "Services",
        "",
        "| Service | Owner | Needs |",
        "| --- | --- | --- |",
        "| a\\|b | Payments | redis, kafka |",
        "| cart | Payments | none |",
    ]


def test_a_table_that_lays_out_the_page_is_read_as_the_page():
    html = f"<table><tr><td>Acme<td>Docs<tr><td><td><h2>Needs</h2>{PROSE}</table>"
    assert chunks_of(html)[-1].headings == ("Needs",)


def test_inline_text():
    html = """<p><b>Owner:</b> pay<i>ments</i>_db&nbsp;*<br>See <a href="https://example.org/a">the board</a>,
    <a href="b.html">this</a> and <code>a_b</code>.</p><dl><dt>Tier</dt> <dd>1</dd><dt>Team:<dd><p>Core</dl>"""
    assert text_of(html) == (
        "Owner: payments_db *\nSee [the board](https://example.org/a), this and `a_b`.\n\nTier: 1\n\nTeam: Core"
    )


def test_text_that_looks_like_markdown_makes_no_structure():
    html = "<p>---</p><p>title: no</p><p>---</p><p># no</p><p>```</p><pre>```\n# no</pre><h2>Yes</h2><p>Text"
    assert [(chunk.title, chunk.headings) for chunk in chunks_of(html)] == [("page", ()), ("page", ("Yes",))]


def test_a_chunk_cites_its_line_in_the_file():
    html = "<html>\n<script>\n\n</script>\n<p>\nFirst\n</p>\n\n\n<h2>Second</h2><p>b</p><h2>Third</h2><p>c"
    assert [chunk.line for chunk in chunks_of(html)] == [6, 10, 10]


def test_a_line_that_the_parser_cannot_count_is_not_made_up():
    assert chunks_of("<body>" + "\n" * 70_000 + PROSE)[0].line is None


@pytest.mark.parametrize("head", ["<meta charset='windows-1252'>", "<?xml version='1.0' encoding='utf-16'?>"])
def test_a_declared_encoding_does_not_garble_decoded_text(head):
    assert text_of(f"{head}<p>José — 東京</p>") == "José — 東京"


@pytest.mark.parametrize("tag", ["<div>", "<ul><li>", "<table><tr><td>", "<b>"])
def test_deep_nesting_is_read_whole_or_refused(tag):
    assert "bottom" in text_of(tag * 60 + "bottom")
    for depth in (300, 50_000):
        with pytest.raises(UnreadableFileError, match="nested too deep"):
            chunks_of(tag * depth + "bottom")


def test_unclosed_paragraphs_are_not_nesting():
    assert text_of("<p>word" * 1000).count("word") == 1000


def test_empty_pages():
    assert chunks_of("") == chunks_of("<!-- nothing -->") == []
    assert "scripts" in formats.parse("<div id=app></div><script src=a.js></script>", "a.html").warnings[0]


@pytest.mark.parametrize(
    ("html", "shown"),
    [
        ("<del><p>a</p><p>b <b>c</b></p></del>", "~~a~~\n\n~~b~~ ~~c~~"),
        ("<p style='text-decoration: line-through'>a</p>", "~~a~~"),
        ("<p>10<sup>-3</sup>, 101<sub>2</sub>, CO<sub>2</sub>, 1<sup>st</sup></p>", "10^-3, 101_2, CO2, 1st"),
        ("<p><math><mfrac><mn>1</mn><msup><mn>2</mn><mn>3</mn></msup></mfrac></math></p>", "(1)/(2^(3))"),
    ],
)
def test_a_look_that_changes_the_meaning_is_spelt_out(html, shown):
    assert text_of(html) == shown

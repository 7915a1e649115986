from datetime import UTC, datetime

import pytest

from graphmem._documents.formats import parse


def shown(text, name="page.md"):
    return "\n".join(chunk.text for chunk in parse(text, name).chunks)


@pytest.mark.parametrize(
    ("written", "seen"),
    [
        ("Drain<!-- slowly --> it.", "Drain it."),
        ('See [disks]({{< ref "./disks.md" >}}).', "See [disks](./disks.md)."),
        ('A {{< term text="Pod" id="pod" >}} runs.', "A Pod runs."),
        ("{{< note >}}\nDrain first.\n{{< /note >}}", "Drain first."),
        ("{{< tabs text=true >}}\n{{% tab Docker %}}\nPull it.\n{{% /tab %}}\n{{< /tabs >}}", "Docker\n\nPull it."),
        ("{{< mermaid >}}\na --> b{{B}}\n{{< /mermaid >}}", "```mermaid\na --> b{{B}}\n```"),
        ("{% highlight yaml %}\n# {{ site.x }}\n{% endhighlight %}", "```yaml\n# {{ site.x }}\n```"),
        ('{% include note.html type="info" content="Page the owner." %}', "Page the owner."),
        ('{% if page.title == "two words" %}Shown.{% endif %}', "Shown."),
        ("Before.{% comment %}\nHidden.\n\n{% endcomment %}", "Before."),
        ("{% raw %}Write {{ site.x }}.{% endraw %}", "Write {{ site.x }}."),
        ("[a]({{ site.baseurl }}/a) [b]({{ '/b' | relative_url }}) [c]({% link c.md %})", "[a](/a) [b](/b) [c](c.md)"),
        ("Careful.\n{: .warning }", "Careful."),
        ('Ask <%= link_to "the team", "/team" %>.<%# later %>', "Ask [the team](/team)."),
        ("<% warning do %>\nNo way back.\n<% end %>", "No way back."),
        ("<%= warning_text('This can\\'t be undone') %>", "This can't be undone"),
        ("| a |\n| - |\n<!-- old -->\n| b |", "| a |\n| - |\n| b |"),
        ("One.\n\n<!--\n```\nold\n```\n-->\n\nTwo.", "One.\n\nTwo."),
        ("![Plan](data:image/png;base64," + "QUJD" * 100 + ")", "![Plan]()"),
    ],
)
def test_a_template_call_leaves_what_a_reader_sees(written, seen):
    assert shown(written) == seen


@pytest.mark.parametrize(
    "text",
    [
        "Disk {{ $labels.device }} is at {{ $value | humanize }} in {{ .Values.region }} for {{ name }}.",
        "Set ${{ site.token }} and replace <CLUSTER> and <name>.",
        'Write `{{< note >}}`, ``<%= "`" %>`` or `<!-- x -->`.',
        "```html\n<!-- kept -->\n{% if a %}{{ site.b }}<%= c %>\n```",
        "1. Run:\n\n   ```\n   {{< note >}}\n   ```",
        "Code:\n\n    <!-- kept -->",
        "A comment opens with <!-- in HTML.\n\nThen a --> b.",
        "Under {% of the quota.\n\nOver 90%} it pages.",
        "```js\nimport a from 'a'\n```\n\nReplace <Cluster>.",
    ],
)
def test_code_and_content_that_look_like_templating_stay(text):
    assert shown(text) == text


MDX = """import Tabs from '@theme/Tabs';
import {
  Card,
} from "./card"

export const Badge = ({text}) => {
  const a = 1;

  return <b>{text}</b>;
};

# Deploy

{/* ask first */}
<Tabs onChange={(tab) => { if (tab > 1) log(tab) }}>
<Tab value="k8s" label="On Kubernetes">

import taxes are due, and 1 < 2 at <https://example.com>.

```jsx
<Tabs />
```

</Tab>
</Tabs>
"""


@pytest.mark.parametrize("name", ["deploy.mdx", "deploy.md"])
def test_mdx_keeps_its_text_and_code(name):
    [chunk] = parse(MDX, name).chunks
    assert (chunk.title, chunk.line) == ("Deploy", 12)
    assert chunk.text == (
        "# Deploy\n\nOn Kubernetes\n\nimport taxes are due, and 1 < 2 at <https://example.com>.\n\n"
        "```jsx\n<Tabs />\n```"
    )


def test_variables_take_their_value_from_front_matter():
    text = "---\nrepo: {name: shop}\nowner: Ana\n---\n"
    text += "{{% param repo.name %}} of {{ page.owner }}, <%= current_page.data.owner %>"
    assert shown(text).endswith("shop of Ana, Ana")


def test_every_variable_of_a_template_file_is_a_call():
    assert (
        shown("{# x #}On {{ port | default('80') }} for {{ $labels.job }}", "a.md.j2") == "On 80 for {{ $labels.job }}"
    )


def test_lines_are_those_of_the_file():
    text = "<% if a\n\n b %>\n# One\n\nA<!-- x\ny -->B\n\n{{< tab\n Linux >}}\nC\n\n## Two\n\nD"
    assert [(chunk.line, chunk.headings) for chunk in parse(text, "a.md.erb").chunks] == [
        (4, ("One",)),
        (13, ("One", "Two")),
    ]


@pytest.mark.parametrize(
    ("name", "title"), [("page.html.md.erb", "page"), ("Release 1.2.MD", "Release 1.2"), ("notes.txt", "notes")]
)
def test_a_page_without_a_title_takes_its_name(name, title):
    assert parse("Some text.", name).chunks[0].title == title


@pytest.mark.parametrize(
    ("front", "date"),
    [
        ("---\ndate: 2020-01-01\nlast_modified_at: 2024-03-05\n---", (2024, 3, 5)),
        ("+++\ndate = 2024-03-05T10:00:00+02:00\n+++", (2024, 3, 5, 8)),
        ("---\nlast_update:\n  date: 5 March 2024\n---", (2024, 3, 5)),
        ("---\nDate: 25/03/2024\nlastUpdated: true\nlastmod:\n---", (2024, 3, 25)),
        ('---\ntitle: Alert: disk full\ndate: "2024-03-05 10:00:00 +0100"\n---', (2024, 3, 5, 9)),
        ("---\nreview_by: 2030-01-01\nlast_reviewed_on: 2024-01-01\nexpiryDate: 2030-01-01\n---", None),
    ],
)
def test_front_matter_dates_the_page(front, date):
    parsed = parse(f"{front}\nText.", "page.md")
    assert (parsed.date, parsed.warnings) == (date and datetime(*date, tzinfo=UTC), ())


@pytest.mark.parametrize("value", ["03/04/2024", "last spring", "March 2024", "2024-02-30", "2024"])
def test_a_doubtful_date_is_a_warning_and_the_page_is_read(value):
    parsed = parse(f"---\ndate: 2020-01-01\nlastmod: {value}\n---\nText.", "page.md")
    [warning] = parsed.warnings
    assert parsed.date is None
    assert "'lastmod'" in warning and "write it like" in warning
    assert parsed.chunks[0].text.endswith("Text.")


def test_plain_text_is_verbatim():
    text = "Restart\n=======\n\nKeep <!-- this --> and {% that %}."
    [chunk] = parse(text, "notes.txt").chunks
    assert (chunk.text, chunk.title) == (text, "Restart")


def test_pasted_spaces_and_colours_read_as_typed_text():
    typed = "---\ndate: 2024-03-05\n---\n# Restart\n\n1. Drain it."
    assert parse(typed.replace(" ", "\xa0").replace("Drain", "\x1b[32mDrain\x1b[0m"), "a.md") == parse(typed, "a.md")


def test_steps_stay_together_until_they_are_too_long():
    def steps(count):
        return "".join(f"## Step {n}\n\n{'Do it. ' * 100}\n\n" for n in range(1, count + 1))

    assert len(parse(steps(10), "page.md").chunks) == 1
    chunks = parse(steps(40), "page.md").chunks
    assert len(chunks) > 1
    assert sum(chunk.text.count("## Step") for chunk in chunks) == 40


@pytest.mark.parametrize("unit", ["x", "x ", "> x", "- x", "{{ x", "{% x", "{{< x", "<% x", "x<!--", "<X '", "x`{/*"])
def test_one_enormous_line_loses_nothing(unit):
    text = unit * 20_000
    chunks = parse(text, "page.mdx").chunks
    assert "".join(chunk.text for chunk in chunks).replace(" ", "") == text.replace(" ", "")
    assert {chunk.line for chunk in chunks} == {1}


def test_very_deep_nesting_loses_nothing():
    assert shown(">" * 5_000 + " deep\n\n# After\n\nText.").count("deep") == 1
    deep_list = "".join(f"{'  ' * depth}- item\n" for depth in range(15))
    assert parse(f"{deep_list}\n# After\n\nText.", "page.md").chunks[-1].headings == ("After",)

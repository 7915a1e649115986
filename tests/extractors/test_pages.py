def test_front_matter_and_fields_are_about_the_topic(space):
    page = (
        "---\nservice: berth-api\nowner: Harbour Ops\n---\n\n"
        "# berth-api\n\n- **Runs on:** dock-01\n- **Depends on:** tide-db, Stripe\n"
    )
    assert space.page(page) == {
        "Harbour Ops owns berth-api",
        "berth-api runs_on dock-01",
        "berth-api depends_on tide-db",
        "berth-api depends_on Stripe",
    }


def test_a_table_relates_each_row_to_its_cells(space):
    page = (
        "# Estate\n\n| System | Owner | Host |\n|---|---|---|\n"
        "| Capstan | Risk and Fraud | dock-01 |\n| Windlass | Harbour Ops | TBD |\n\n"
        "| Team | Lead |\n|---|---|\n| Harbour Ops | Oddny Vik |\n"
    )
    assert space.page(page) == {
        "Risk and Fraud owns Capstan",
        "Capstan runs_on dock-01",
        "Harbour Ops owns Windlass",
        "Oddny Vik leads Harbour Ops",
    }


def test_a_list_takes_its_role_from_its_heading_or_lead_in(space):
    page = "# berth-api\n\nIt writes to:\n\n- tide-db\n- crane-db\n\n## Callers\n\n- pilot-app: for bookings\n"
    assert space.page(page) == {
        "berth-api writes_to tide-db",
        "berth-api writes_to crane-db",
        "pilot-app calls berth-api",
    }


def test_a_heading_that_asks_is_answered_by_its_text(space):
    space.note("Harbour Ops owns tide-db.")
    assert space.page("# berth-api\n\n## Who owns it?\n\nThe Harbour Ops team.\n") == {"Harbour Ops owns berth-api"}


def test_a_diagram_gives_its_edges_and_a_queue_points_at_its_consumers(space):
    page = (
        "# Map\n\n```mermaid\ngraph LR\n  a[berth-api] -->|SQL| d[(tide-db)]\n"
        "  a --> q[[berth-events]] --> w[crane-worker] & p[pilot-app]\n```\n"
    )
    assert space.page(page) == {
        "berth-api depends_on tide-db",
        "berth-api publishes_to berth-events",
        "crane-worker consumes_from berth-events",
        "pilot-app consumes_from berth-events",
    }


def test_prose_without_a_subject_is_about_the_topic(space):
    page = "# berth-api\n\nBooks berths. Bookings are stored in tide-db. The service is deployed to dock-01.\n"
    assert space.page(page) == {"berth-api writes_to tide-db", "berth-api runs_on dock-01"}


def test_code_options_and_open_tasks_make_no_fact(space):
    page = (
        "# berth-api\n\n```\nberth-api calls crane-api\n```\n\n- [ ] berth-api reads tide-db\n\n"
        "## Alternatives\n\nberth-api calls pilot-api.\n"
    )
    assert space.page(page) == set()


def test_a_runbook_is_tied_to_its_alert(space):
    assert space.page("# Runbook: full disks\n\nAlert: `DiskNearlyFull`\n") == {
        "Runbook: full disks runbook_for DiskNearlyFull"
    }


def test_the_sections_of_a_service_page_are_about_that_service(space):
    page = (
        "# berth-api\n\n## Overview\n\nOwner: Harbour Ops\n\n## Dependencies\n\n- `tide-db` for bookings\n\n"
        "## Deployment\n\nThree replicas on dock-01.\n"
    )
    assert space.page(page) == {
        "Harbour Ops owns berth-api",
        "berth-api depends_on tide-db",
        "berth-api runs_on dock-01",
    }


def test_a_yaml_catalogue_is_read_but_other_yaml_is_not(space):
    catalogue = "- name: berth-api\n  owner: Harbour Ops\n  depends_on: [tide-db]"
    settings = "name: pilot-app\nhost: localhost"
    assert space.page(f"# Estate\n\n```yaml\n{catalogue}\n```\n\n```yaml\n{settings}\n```\n") == {
        "Harbour Ops owns berth-api",
        "berth-api depends_on tide-db",
    }


def test_a_speaker_in_a_transcript_is_not_the_subject(space):
    page = (
        "# Call\n\n**Oddny:** So berth-api writes to tide-db.\n\n**Sam:** And where does it run?\n\n"
        "**Oddny:** On dock-01.\n"
    )
    space.note("dock-01 is a server.")
    assert space.page(page) == {"berth-api writes_to tide-db", "berth-api runs_on dock-01"}


def test_a_box_with_a_plain_label_counts_once_other_text_names_it(space):
    diagram = "# Map\n\n```mermaid\ngraph LR\n  Capstan --> tide-db\n```\n"
    assert space.page(diagram) == set()
    space.note("Capstan runs on dock-01.")
    assert space.page(diagram) == {"Capstan depends_on tide-db"}

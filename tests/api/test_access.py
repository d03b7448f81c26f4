import hashlib
import re
from uuid import uuid4

import httpx
import pytest
from openapi_spec_validator import validate

OWN_PAGE = {"x-requested-with": "gazenote"}


@pytest.fixture(scope="module")
def document(stack):
    return httpx.get(f"{stack.url}/openapi.json").json()


def requests_of(document, **ids):
    ids = {"interval_id": 1} | ids
    for path, operations in document["paths"].items():
        filled = re.sub(r"\{(\w+)\}", lambda m: str(ids.get(m[1], uuid4() if m[1].endswith("_id") else 1)), path)
        yield from ((method, filled) for method in operations)


@pytest.fixture
def outsider(stack):
    """The headers of another team's admin."""
    name, token = uuid4().hex, uuid4().hex
    stack.sql(
        """
        WITH t AS (INSERT INTO teams (name) VALUES ($1) RETURNING id),
             u AS (INSERT INTO users (name) VALUES ($1) RETURNING id),
             m AS (INSERT INTO memberships SELECT t.id, u.id, 'admin' FROM t, u)
        INSERT INTO tokens (hash, user_id, kind) SELECT $2, id, 'session' FROM u
        """,
        name,
        hashlib.sha256(token.encode()).digest(),
    )
    return {"authorization": f"Bearer {token}"}


def test_the_openapi_document_is_valid(document):
    validate(document)
    assert "/api/v1/projects/{project_id}/writes" in document["paths"]


@pytest.mark.parametrize("headers", [{}, {"authorization": "Bearer wrong"}])
def test_every_route_but_sign_in_needs_a_token(stack, project, document, headers):
    with httpx.Client(base_url=stack.url, headers=headers) as http:
        statuses = {r: http.request(*r).status_code for r in requests_of(document, project_id=project.id, aoi_id=1)}
    assert [request for request, status in statuses.items() if status != 401] == [("post", "/api/v1/session")]


def test_another_team_finds_no_route_into_a_project(stack, study, document, outsider):
    ids = {"project_id": study.project.id, "recording_id": study.project.recording("r1").id, "aoi_id": study.cup}
    with httpx.Client(base_url=stack.url, headers=outsider) as http:
        assert http.get("/api/v1/projects").json() == []
        answers = [http.request(*r) for r in requests_of(document, **ids) if str(study.project.id) in r[1]]
    assert {(answer.status_code, answer.json()["message"]) for answer in answers} == {
        (404, "There is no such project.")
    }


def test_another_team_cannot_copy_a_projects_examples(stack, project, outsider):
    project.add_aoi("cup")
    with httpx.Client(base_url=f"{stack.url}/api/v1/projects", headers=outsider) as http:
        own = http.post(f"{stack.url}/api/v1/projects", json={"name": "Theirs"}).json()["id"]
        answer = http.post(f"/{own}/examples/copy", json={"from_project_id": str(project.id)})
        assert (answer.status_code, answer.json()["message"]) == (404, "There is no such project to copy from.")
        assert "cup" not in http.get(f"/{own}/aois").raise_for_status().text


def test_one_projects_things_are_not_reached_through_another(stack, study, document):
    other = stack.client.project(uuid4().hex, create=True)
    recording_id = study.project.recording("r1").id
    span = {"kind": "trial", "name": "taken", "start_ms": 0, "end_ms": 1}
    for method, path in requests_of(document, project_id=other.id, recording_id=recording_id, aoi_id=study.cup):
        if str(recording_id) in path or f"/aois/{study.cup}" in path:
            body = {"revisions": {"settings": {}}, "intervals": span}.get(path.split("/")[-1], {"name": "taken"})
            assert stack.http.request(method, stack.url + path, json=body).status_code == 404, path
    for route, wish in ("from-events", {"start": "go"}), ("exclude-outside", {}):
        body = wish | {"recording_id": str(recording_id)}
        assert stack.http.post(f"{other.path}/intervals/{route}", json=body).status_code == 404
    write = study.label_write(other.aoi("background").id, 0)
    (result,) = stack.http.post(f"{other.path}/writes", json={"writes": [write]}).json()["results"]
    assert "not in this project" in result["refusal"]
    assert study.project.recording("r1").labelled_count == 0


def test_a_browser_signs_in_and_out(stack):
    with httpx.Client(base_url=f"{stack.url}/api/v1") as browser:
        assert browser.post("/session", json={"token": "wrong"}, headers=OWN_PAGE).status_code == 401
        cookie = browser.post("/session", json={"token": stack.token}, headers=OWN_PAGE).headers["set-cookie"]
        assert "httponly" in cookie.lower()
        assert stack.token not in cookie
        assert browser.get("/me").json()["name"] == "owner"

        assert browser.post("/projects", json={"name": "From another site"}).status_code == 403

        assert browser.delete("/session", headers=OWN_PAGE).status_code == 204
        assert browser.get("/me", headers={"cookie": cookie.split(";")[0]}).status_code == 401


def test_malformed_requests_are_answered_with_the_cause(stack, study):
    path = study.project.path
    for answer, status, cause in [
        (stack.http.post("/projects", content=b"{"), 422, "Invalid JSON"),
        (stack.http.post("/projects", json={"name": " "}), 422, "name"),
        (stack.http.post("/projects", json={"name": "a\0b"}), 422, "control characters"),
        (stack.http.post("/projects", json={"name": study.project.name.upper()}), 409, "already"),
        (stack.http.get(f"{path}/next?count=many"), 422, "count"),
        (stack.http.get(f"{study.recording_path}/history/{'9' * 5000}"), 404, "Not Found"),
        (stack.http.get(f"{study.recording_path}/stills/500"), 404, "no such"),
        (stack.http.get("/no-such-route"), 404, "Not Found"),
        (stack.http.post(f"{path}/aois", content=bytes(33 * 2**20)), 413, "32 MB"),
    ]:
        assert answer.status_code == status
        assert cause in answer.json()["message"]

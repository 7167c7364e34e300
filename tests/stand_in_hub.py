"""Answers on loopback like the Hugging Face Hub, for repositories of regular files."""

import base64
import hashlib
import json
from dataclasses import dataclass, field

from starlette.applications import Starlette
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

TOKEN, USER = "hf_stand_in", "ada"


@dataclass
class Repository:
    is_private: bool
    files: dict[str, bytes] = field(default_factory=dict)

    @property
    def commit(self):
        return checksum(repr({name: checksum(data) for name, data in self.files.items()}).encode())


def checksum(content):
    return hashlib.sha1(content).hexdigest()


def stand_in_hub(repositories):
    """Returns an application that keeps its repositories in the dictionary given."""

    async def create(request):
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            return JSONResponse({"error": "Invalid username or password."}, 401)
        asked = await request.json()
        name = f"{asked['organization'] or USER}/{asked['name']}"
        is_private = asked.get("private") or asked.get("visibility") == "private"
        repositories.setdefault(name, Repository(is_private))
        return JSONResponse({"url": f"{request.base_url}{name}"})

    def on_repository(answer):
        async def endpoint(request):
            name = "{owner}/{name}".format(**request.path_params)
            if name not in repositories:
                return Response(status_code=404, headers={"X-Error-Code": "RepoNotFound"})
            return await answer(request, name, repositories[name])

        return endpoint

    async def describe(request, name, repository):
        return JSONResponse({"id": name, "sha": repository.commit})

    async def tree(request, name, repository):
        return JSONResponse(
            [
                {"type": "file", "path": path, "size": len(content), "oid": checksum(content)}
                for path, content in repository.files.items()
            ]
        )

    async def preupload(request, name, repository):
        mode = {"uploadMode": "regular", "shouldIgnore": False}
        return JSONResponse({"files": [file | mode for file in (await request.json())["files"]]})

    async def commit(request, name, repository):
        for line in map(json.loads, (await request.body()).splitlines()):
            if line["key"] == "file":
                repository.files[line["value"]["path"]] = base64.b64decode(line["value"]["content"])
            elif line["key"] == "deletedFile":
                del repository.files[line["value"]["path"]]
        url = f"{request.base_url}{name}/commit/{repository.commit}"
        return JSONResponse({"commitUrl": url, "commitOid": repository.commit})

    async def download(request, name, repository):
        content = repository.files[request.path_params["file"]]
        return Response(
            content, headers={"ETag": checksum(content), "X-Repo-Commit": repository.commit}
        )

    api = "/api/models/{owner}/{name}"
    answers = {
        api: describe,
        api + "/revision/{revision}": describe,
        api + "/tree/{revision}": tree,
        api + "/preupload/{revision}": preupload,
        api + "/commit/{revision}": commit,
        "/{owner}/{name}/resolve/{revision}/{file:path}": download,
    }
    routes = [Route(p, on_repository(a), methods=["GET", "POST"]) for p, a in answers.items()]
    routes.append(Route("/api/validate-yaml", lambda _: JSONResponse({}), methods=["POST"]))
    return Starlette(routes=[Route("/api/repos/create", create, methods=["POST"]), *routes])

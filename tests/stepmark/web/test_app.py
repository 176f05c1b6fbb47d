import mimetypes


def test_scripts_are_served_as_scripts_whatever_the_system_calls_them(serve, monkeypatch):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, ".js", "text/plain")
    assert mimetypes.guess_type("site.js")[0] == "text/plain"
    served = serve(None).client().get("/static/site.js")
    assert served.headers["content-type"].startswith("text/javascript")

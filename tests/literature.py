"""A small loopback stand-in for PubMed, the ID converter, PMC's bucket, Europe PMC and PubTator."""

import hashlib
import io
import json
import re
import threading
import zipfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlencode, urlsplit
from xml.sax.saxutils import escape


@dataclass
class Article:
    pmid: str
    title: str
    abstract: str = "An abstract."
    doi: str = ""
    pmcid: str = ""
    types: tuple = ()
    entered: date = date(2020, 1, 1)
    files: dict = field(default_factory=dict)  # in the bucket: "article.pdf", "article.xml" and images
    entities: tuple = ()
    in_europe: dict | None = None  # its files there, if Europe PMC has it: "article.xml" and images

    def xml(self):
        types = "".join(f"<PublicationType>{name}</PublicationType>" for name in self.types)
        return f"""<PubmedArticle><MedlineCitation><PMID>{self.pmid}</PMID><Article>
            <Journal><Title>Examples</Title><JournalIssue><PubDate><Year>2020</Year></PubDate></JournalIssue></Journal>
            <ArticleTitle>{escape(self.title)}</ArticleTitle>
            <Abstract><AbstractText>{escape(self.abstract)}</AbstractText></Abstract>
            <PublicationTypeList>{types}</PublicationTypeList></Article></MedlineCitation>
            <PubmedData><ArticleIdList><ArticleId IdType="doi">{self.doi}</ArticleId>
            <ArticleId IdType="pmc">{self.pmcid}</ArticleId></ArticleIdList></PubmedData></PubmedArticle>"""


class Literature:
    """Answers from `articles`, after first giving out any `scripted` (status, body[, headers]) replies."""

    def __init__(self):
        self.url = ""
        self.articles = []
        self.scripted = []
        self.down = set()  # services that answer 503
        self.broken = {}  # replies to give to any request whose address has this text
        self.requests = []  # (path with its query string, all parameters)

    def reply(self, path, query):
        service, _, rest = path.lstrip("/").partition("/")
        if self.scripted:
            return self.scripted.pop(0)
        if broken := next((reply for text, reply in self.broken.items() if text in f"{path}?{urlencode(query)}"), None):
            return broken
        if service in self.down:
            return 503, "Down"
        return getattr(self, service)(unquote(rest), query)

    def eutils(self, path, query):
        if path == "efetch.fcgi":
            wanted = query["id"].split(",")
            records = "".join(article.xml() for article in self.articles if article.pmid in wanted)
            return 200, f"<PubmedArticleSet>{records}</PubmedArticleSet>"
        term, window = query["term"], query.get("datetype") == "crdt"
        first, last = (query["mindate"], query["maxdate"]) if window else ("0", "9")
        dois, words = re.findall(r'"(.*?)"\[aid\]', term), re.findall(r"(\w+)\[ti\]", term)

        def matches(article):
            if dois or words:
                return article.doi in dois if dois else all(word in article.title.lower() for word in words)
            return term in article.title or term == f"{article.pmid}[uid]"

        hits = [
            article.pmid
            for article in self.articles
            if matches(article) and first <= article.entered.isoformat().replace("-", "/") <= last
        ]
        translation = f'"{term}"[All Fields]' + (f" AND {first}:{last}[Date - Create]" if window else "")
        page = hits[: min(int(query.get("retmax", 20)), 9999)]
        result = {"count": str(len(hits)), "idlist": page, "querytranslation": translation}
        return 200, json.dumps({"esearchresult": result})

    def idconv(self, _path, query):
        wanted = query["ids"].split(",")
        known = [article for article in self.articles if article.pmcid and getattr(article, query["idtype"]) in wanted]
        records = [{"pmid": int(a.pmid) if a.pmid else None, "pmcid": a.pmcid, "doi": a.doi} for a in known]
        return 200, json.dumps({"status": "ok", "records": records})

    def pmc(self, key, query):
        pmcid = (key or query["prefix"]).partition(".")[0]
        files = next((article.files for article in self.articles if article.pmcid == pmcid), {})
        if not key:
            folders = f"<CommonPrefixes><Prefix>{pmcid}.1/</Prefix></CommonPrefixes>" * bool(files)
            return (
                200,
                f'<ListBucketResult xmlns="http://s3.amazonaws.com/doc/2006-03-01/">{folders}</ListBucketResult>',
            )
        if not key.endswith(".json"):
            return 200, files[key.partition("/")[2]]
        urls = {
            name: f"s3://bucket/{pmcid}.1/{name}?md5={hashlib.md5(data).hexdigest()}" for name, data in files.items()
        }
        articles = {"pdf_url": urls.pop("article.pdf", None), "xml_url": urls.pop("article.xml", None)}
        return 200, json.dumps({"version": 1, "license_code": "CC BY", "media_urls": [*urls.values()], **articles})

    def europepmc(self, path, query):
        held = [article for article in self.articles if article.in_europe is not None]
        if path == "search":
            asked = set(re.findall(r'(?:EXT_ID|PMCID|DOI):"?([^\s"]+)', query["query"]))
            hits = [
                {"pmid": one.pmid, "pmcid": one.pmcid, "doi": one.doi, "title": one.title, "abstractText": one.abstract}
                | {"isOpenAccess": "Y" if one.in_europe else "N", "license": "cc by"}
                for one in held
                if asked & {one.pmid, one.pmcid, one.doi}
            ]
            return 200, json.dumps({"resultList": {"result": hits}})
        images = dict(next(article.in_europe for article in held if path.startswith(f"{article.pmcid}/")))
        jats = images.pop("article.xml")
        if path.endswith("fullTextXML"):
            return 200, jats
        if not images:
            return (
                200,
                '<?xml version="1.0"?><ns4:errorBean xmlns:ns4="urn:example"><errCode>0</errCode></ns4:errorBean>',
            )
        with zipfile.ZipFile(archive := io.BytesIO(), "w") as writing:
            for name, data in images.items():
                writing.writestr(name, data)
        return 200, archive.getvalue()

    def pubtator(self, _path, query):
        documents = [
            {"pmid": int(article.pmid), "passages": [{"infons": {}, "annotations": annotations}]}
            for article in self.articles
            if article.pmid in query["pmids"].split(",")
            if (annotations := [{"text": text, "infons": {"type": kind}} for text, kind in article.entities])
        ]
        return (200, json.dumps({"PubTator3": documents})) if documents else (400, "Could not retrieve publications")


@contextmanager
def serving_literature():
    literature = Literature()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            form = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            query = dict(parse_qsl(f"{address.query}&{form}"))
            literature.requests.append((self.path, query))
            status, body, *headers = literature.reply(address.path, query)
            self.send_response(status)
            for header in headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode() if isinstance(body, str) else body)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        literature.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield literature
        finally:
            server.shutdown()

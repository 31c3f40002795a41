import json
import sys
from urllib.parse import urljoin

from scrapy import Request, Spider
from scrapy.crawler import CrawlerProcess

order = json.loads(sys.argv[1])


class Shop(Spider):
    name = "shop"
    # Cheaper than the duplicate filter, which needs a request and a fingerprint for each link.
    seen = {order["url"]}

    async def start(self):
        yield Request(order["url"])

    def parse(self, response):
        # lxml's own tree, because a selector for each link costs more than the parse.
        root = response.selector.root
        links = [[urljoin(response.url, a.get("href")), a.text_content()] for a in root.iterfind(".//a[@href]")]
        yield {
            "url": response.url,
            "status": response.status,
            "title": root.findtext(".//title"),
            "description": root.find(".//meta[@name='description']").get("content"),
            "h1": root.findtext(".//h1"),
            "canonical": urljoin(response.url, root.find(".//link[@rel='canonical']").get("href")),
            "links": links,
        }
        for target, _ in links:
            if target not in self.seen:
                self.seen.add(target)
                yield Request(target)


process = CrawlerProcess(
    {
        "FEEDS": {order["output"]: {"format": "jsonlines"}},
        "ROBOTSTXT_OBEY": True,
        "CONCURRENT_REQUESTS": order["concurrency"],
        "CONCURRENT_REQUESTS_PER_DOMAIN": order["concurrency"],
        "DOWNLOAD_DELAY": 1 / order["rate"] if order.get("rate") else 0,
        "RANDOMIZE_DOWNLOAD_DELAY": False,
        "COOKIES_ENABLED": False,
        "TELNETCONSOLE_ENABLED": False,
        "LOG_LEVEL": "ERROR",
    }
)
process.crawl(Shop)
process.start()

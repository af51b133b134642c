# Everything lives under /greffier/, which .ci/image moves to a scratch folder to run these commands natively.
FROM python:3.11-slim

WORKDIR /greffier/source
COPY pyproject.toml README.md constraints.txt ./
COPY domain domain
COPY projections projections
COPY server server
RUN python -m venv /greffier/venv
# pip brings Node to build the browser table. Neither it nor npm's packages stay in the image.
RUN npm_config_cache=/greffier/npm /greffier/venv/bin/pip install --no-cache-dir --quiet -c constraints.txt '.[discord]' \
    && rm -rf /greffier/npm server/web/node_modules
RUN install -d -m 700 -o 10001 -g 10001 /greffier/data

ENV PATH=/greffier/venv/bin:$PATH
ENV GREFFIER_HOST=0.0.0.0
ENV GREFFIER_PORT=8765
ENV GREFFIER_DATABASE=/greffier/data/greffier.sqlite3
WORKDIR /greffier/data
VOLUME /greffier/data
USER 10001:10001
EXPOSE 8765
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client, os; c = http.client.HTTPConnection('127.0.0.1', int(os.environ['GREFFIER_PORT'])); c.request('GET', '/readyz'); raise SystemExit(c.getresponse().status != 200)"]
ENTRYPOINT ["greffier"]
CMD ["serve"]

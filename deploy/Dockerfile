# Build from the project's root: docker build -f deploy/Dockerfile -t sepset .
FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY pyproject.toml requirements.lock README.md ./
COPY core core
COPY service service
COPY workers workers
COPY migrations migrations
RUN python -m venv /opt/sepset && /opt/sepset/bin/pip install --no-cache-dir --constraint requirements.lock .

FROM python:3.11-slim-bookworm
# The libraries are those that pygraphviz's wheel links to. The fonts are for the text in PNG pictures.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends libexpat1 libglib2.0-0 libx11-6 libxext6 libxrender1 \
        fonts-liberation fonts-dejavu-core fonts-noto-cjk \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --no-create-home --shell /usr/sbin/nologin sepset \
    && install -d -o sepset -g sepset -m 700 /var/lib/sepset /var/cache/sepset
COPY --from=build /opt/sepset /opt/sepset
ENV PATH=/opt/sepset/bin:$PATH SEPSET_HOME=/var/lib/sepset XDG_CACHE_HOME=/var/cache/sepset
USER 10001
EXPOSE 8000
# Kernels are compiled for the processor at hand, so at the first start and not here.
HEALTHCHECK --interval=10s --timeout=5s --start-period=10m \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz')"]
ENTRYPOINT ["sepset"]
CMD ["serve", "--host", "0.0.0.0"]

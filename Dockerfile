FROM python:3.11-slim-bookworm AS build
WORKDIR /src

# The dependencies come first, so that a change to the code leaves their layer as it is.
COPY requirements/run.txt requirements/
RUN python -m venv --without-pip /opt/teddy \
 && pip --python /opt/teddy install --no-cache-dir --no-deps --requirement requirements/run.txt

COPY pyproject.toml README.md ./
COPY shared shared
COPY services services
RUN pip --python /opt/teddy install --no-cache-dir --no-deps . \
 && /opt/teddy/bin/teddy download-encoder /opt/teddy/encoder


FROM python:3.11-slim-bookworm

# As process 1, Python would ignore a SIGTERM that comes while it is still starting.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends tini \
 && rm -r /var/lib/apt/lists \
 && groupadd --gid 10001 teddy \
 && useradd --uid 10001 --gid teddy --home-dir /var/lib/teddy --no-log-init teddy \
 && install --directory --owner teddy --group teddy --mode 700 /var/lib/teddy

COPY --from=build /opt/teddy /opt/teddy

ENV PATH=/opt/teddy/bin:$PATH \
    TEDDY_HOME=/var/lib/teddy \
    TEDDY_HOST=0.0.0.0 \
    TEDDY_ENCODER_DIR=/opt/teddy/encoder

# A number, since Kubernetes cannot tell whether a name is root.
USER 10001:10001
WORKDIR /var/lib/teddy
EXPOSE 8330
ENTRYPOINT ["tini", "--"]
CMD ["teddy", "up"]

# From the repository's root: docker build -f deploy/Dockerfile -t sensewire:0.2.0 .
FROM debian:12-slim AS build
WORKDIR /source
COPY scripts/packages.txt scripts/
RUN apt-get update \
    && apt-get install -y --no-install-recommends dpkg-dev file $(sed -n 's/^build://p' scripts/packages.txt)
COPY . .
RUN cmake -S . -B build -G Ninja -DSENSEWIRE_TESTS=OFF && cmake --build build --target package

FROM debian:12-slim
RUN --mount=from=build,source=/source/build,target=/build \
    apt-get update \
    && apt-get install -y --no-install-recommends /build/sensewire_*.deb curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group sensewire \
    && install -d -o sensewire -g sensewire -m 0700 /data
USER 10001:10001
# The engine makes this folder itself, so that it owns it on any kind of volume.
ENV SENSEWIRE_DIR=/data/model OPENBLAS_NUM_THREADS=1 TMPDIR=/var/tmp
VOLUME /data
ENTRYPOINT ["sensewire"]
CMD ["serve"]

# The image of job.yaml: a repository that has crosslab as a dev dependency. Build it at that repository's root.
ARG BASE_IMAGE=node:24-bookworm-slim
FROM ${BASE_IMAGE}
WORKDIR /repository
COPY --chown=1000:1000 . .
RUN npm ci --ignore-scripts --no-audit --no-fund
USER 1000

# An image that serves the model mounted at /model. docs/install.md says how to run it.
FROM python:3.13-slim AS build
COPY . /source
RUN python -m venv /opt/querycrux
RUN /opt/querycrux/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.13-slim
COPY --from=build /opt/querycrux /opt/querycrux
# All that the server writes goes to /tmp: its metrics, and the loops that it compiles for the host's processor.
ENV HOME=/tmp NUMBA_CACHE_DIR=/tmp/numba PYTHONDONTWRITEBYTECODE=1
USER 10001:10001
EXPOSE 8000
ENTRYPOINT ["/opt/querycrux/bin/querycrux", "serve", "--host", "0.0.0.0", "--port", "8000"]
CMD ["--model", "/model"]

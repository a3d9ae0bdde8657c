FROM python:3.13-slim
ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 CONCORD_DATA_DIR=/data

COPY requirements.txt /src/
RUN pip install --requirement /src/requirements.txt
COPY . /src/
RUN pip install --no-deps /src \
 && groupadd --gid 1000 concord \
 && useradd --create-home --uid 1000 --gid 1000 concord \
 && install --directory --owner concord --group concord --mode 700 /data \
 && install --directory --owner concord --group concord --mode 750 /secrets

USER concord
WORKDIR /data
VOLUME /data
EXPOSE 8000
CMD ["concord", "serve", "--host", "0.0.0.0"]

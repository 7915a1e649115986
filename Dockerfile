# docker build -t graphmem .
# docker run -v graphmem:/data graphmem tokens create admin 'admin:*'
# docker run -v graphmem:/data -v "$PWD/tls:/tls:ro" -p 7717:7717 \
#   -e GRAPHMEM_SERVER_TLS_CERT=/tls/server.pem -e GRAPHMEM_SERVER_TLS_KEY=/tls/server.key graphmem
FROM python:3.11-slim

RUN useradd --create-home graphmem && install -d -o graphmem -m 700 /data
COPY . /src
RUN pip install --no-cache-dir --constraint /src/constraints.txt "/src[all]" && rm -r /src

USER graphmem
RUN graphmem models pull

# The server refuses this address until the store has a token, and it has a certificate.
ENV GRAPHMEM_STORE=/data GRAPHMEM_SERVER_LISTEN=0.0.0.0:7717
VOLUME /data
EXPOSE 7717
ENTRYPOINT ["graphmem"]
CMD ["serve"]

FROM caddy:2
RUN chown -R 1000:1000 /data /config
COPY --chown=1000:1000 Caddyfile /etc/caddy/Caddyfile
USER 1000:1000

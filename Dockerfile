FROM python:3.12-slim

COPY . /source
RUN pip install --no-cache-dir --constraint /source/constraints.txt /source \
    && rm -r /source \
    && useradd --create-home turnmark \
    && install --directory --owner turnmark --mode 700 /var/lib/turnmark /var/cache/turnmark

USER turnmark
ENV TURNMARK_DATA_DIR=/var/lib/turnmark TURNMARK_CACHE_DIR=/var/cache/turnmark
RUN turnmark prepare

VOLUME /var/lib/turnmark
EXPOSE 8000
ENTRYPOINT ["turnmark"]
CMD ["serve", "--host", "0.0.0.0"]

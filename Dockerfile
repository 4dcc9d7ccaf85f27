FROM python:3.11-slim-bookworm

# Tesseract reads scanned PDFs.
RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr \
    && rm -rf /var/lib/apt/lists/*

# "cuda" gives the image for a GPU, which is 4 GB larger.
ARG TORCH=cpu
COPY install.sh requirements.txt constraints.txt /source/
RUN PIP_NO_CACHE_DIR=1 sh /source/install.sh python
COPY . /source
RUN pip install --no-cache-dir --no-deps /source && rm -r /source

RUN useradd --create-home --uid 1000 figtriage && install -d -o figtriage -g figtriage -m 700 /data
USER 1000
WORKDIR /home/figtriage
ENV FIGTRIAGE_HOME=/data PYTHONUNBUFFERED=1
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["figtriage"]
CMD ["web", "--bind=0.0.0.0:8000"]

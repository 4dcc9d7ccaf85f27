FROM python:3.11-slim-bookworm

# Tesseract reads scanned PDFs.
RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr \
    && rm -rf /var/lib/apt/lists/*

# PyPI's torch brings its CUDA libraries, so this one image serves the GPU worker too.
COPY requirements.txt /source/
RUN pip install --no-cache-dir -r /source/requirements.txt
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

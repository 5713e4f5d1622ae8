# One image serves every service. Its context is the root of the repository.
ARG BASE=python:3.11-slim

FROM ${BASE} AS build
ENV PATH=/opt/castlist/bin:$PATH PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN python -m venv /opt/castlist
COPY . /source
ARG PIP_INDEX_URL
RUN pip install --constraint /source/constraints.txt /source
# Only what .models lacks is downloaded. Each file is checked against its SHA-256 here, and before every use.
ARG PACK=standard
ARG HF_ENDPOINT
RUN castlist models pull --pack "$PACK" --models /source/.models && chmod -R a+rX /source/.models

FROM ${BASE}
# Tesseract reads bitmap subtitles. Add languages, as in "tesseract-ocr tesseract-ocr-fra", or set it empty.
ARG OCR_PACKAGES=tesseract-ocr
# The MP4 export draws names with these: Noto for most scripts, and Micro Hei for Chinese, Japanese and Korean.
ARG FONT_PACKAGES="fonts-noto-core fonts-wqy-microhei"
RUN if [ -n "$OCR_PACKAGES$FONT_PACKAGES" ]; then \
        apt-get update -qq && apt-get install -qq --no-install-recommends $OCR_PACKAGES $FONT_PACKAGES \
        && rm -rf /var/lib/apt/lists/*; \
    fi
# The cache takes the networks as converted for this CPU. It is all that a service has to own.
RUN useradd --uid 10001 --user-group --create-home --home-dir /var/cache/castlist castlist
COPY --from=build /source/.models /opt/models
COPY --from=build /opt/castlist /opt/castlist
ARG PACK=standard
ENV PATH=/opt/castlist/bin:$PATH \
    CASTLIST_MODELS=/opt/models \
    CASTLIST_PACK=$PACK \
    XDG_CACHE_HOME=/var/cache/castlist
# A number, by which Kubernetes can tell that it is not root.
USER 10001
EXPOSE 8000
CMD ["castlist", "--help"]

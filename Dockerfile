FROM python:3.13-slim

ENV PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore

COPY requirements.txt /src/
RUN pip install --no-deps -r /src/requirements.txt
COPY . /src
RUN pip install --no-deps /src && rm -rf /src && useradd --create-home --uid 10001 worlds

USER worlds
WORKDIR /home/worlds
EXPOSE 8470 8471 8472
ENTRYPOINT ["worlds"]
CMD ["up", "--host", "0.0.0.0"]

# The game alone: docker build -t email-triage-env email_triage
FROM python:3.12-slim
WORKDIR /app
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . email_triage
USER nobody
EXPOSE 8000
CMD ["python", "-m", "email_triage.server", "--host", "0.0.0.0"]

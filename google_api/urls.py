from django.urls import path, re_path

from google_api import oauth, views

urlpatterns = [
    path("discovery/v1/apis/<api>/<version>/rest", views.discovery_document),
    path("$discovery/rest", views.discovery_document),
    path("token", oauth.token),
    path("oauth2/v4/token", oauth.token),
    path("batch", views.batch),
    path("batch/<api>/<version>", views.batch),
    re_path("", views.call),
]

from django.urls import include, path

urlpatterns = [
    path("", include("google_api.urls")),
]

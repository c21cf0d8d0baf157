from django.urls import path

from portal.scripts.views import bots, scripts, simulations

urlpatterns = [
    path("scripts/", scripts.scripts, name="scripts"),
    path("scripts/new/", scripts.write, name="new_script"),
    path("scripts/import/", scripts.upload, name="import_scripts"),
    path("scripts/export/", scripts.export, name="export_scripts"),
    path("scripts/play/", scripts.play, name="play_scripts"),
    path("scripts/<int:pk>/", scripts.write, name="script"),
    path("scripts/<int:pk>/delete/", scripts.delete, name="delete_script"),
    path("scripts/bots/", bots.bots, name="bots"),
    path("scripts/bots/new/", bots.edit, name="new_bot"),
    path("scripts/bots/<int:pk>/", bots.edit, name="edit_bot"),
    path("scripts/simulations/", simulations.simulations, name="simulations"),
    path("scripts/simulations/new/", simulations.start, name="new_simulation"),
    path("scripts/simulations/<int:pk>/", simulations.simulation, name="simulation"),
    path("scripts/simulations/<int:pk>/change/", simulations.change, name="change_simulation"),
]

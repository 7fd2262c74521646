from .launch import launch

launch()

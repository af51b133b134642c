from greffier_domain.system import Move, Pregen

PREGENS = (
    Pregen("Irène", {"stats": {"Force": 45, "Adresse": 60, "Volonté": 70}}),
    Pregen("Gaspard", {"stats": {"Force": 70, "Adresse": 50, "Volonté": 40}}),
)

GAME = {
    "title": "La Maison du marais",
    "stats": [
        *({"name": name, "min": 0, "max": 100, "default": 50} for name in ("Force", "Adresse", "Volonté")),
        {"name": "Esquive", "formula": "@adresse/2"},
    ],
    "gauges": [{"name": "PV", "max": "@force/5"}, {"name": "Raison", "max": "@volonte"}],
    "tests": [
        {
            "name": "Épreuve",
            "roll": "d100",
            "outcomes": [
                {"name": "Critique", "when": "@total <= 5", "success": True, "critical": True},
                {"name": "Réussite", "when": "@total <= @stat + @modifier", "success": True},
                {"name": "Échec"},
            ],
        },
        {
            "name": "Effroi",
            "roll": "d100",
            "outcomes": [
                {"name": "Sang-froid", "when": "@total <= @raison + @modifier", "success": True},
                {"name": "Terreur", "effects": [{"gauge": "Raison", "change": "-1d6"}]},
            ],
        },
        {
            "name": "Coup",
            "roll": "d100",
            "outcomes": [
                {
                    "name": "Touché",
                    "when": "@total <= @force + @modifier",
                    "success": True,
                    "effects": [{"gauge": "PV", "change": "-1d4", "on": "opponent"}],
                },
                {"name": "Manqué"},
            ],
        },
    ],
}

DEMO = (
    Move("custom.define", {"game": GAME}),
    Move("custom.test", {"character": "@Irène", "test": "Épreuve", "stat": "Adresse", "modifier": 10}),
    Move("custom.test", {"character": "@Gaspard", "test": "Effroi"}, dice=[88, 4]),
    Move("custom.test", {"character": "@Gaspard", "test": "Coup", "opponent": "@Irène"}),
    Move("custom.gauge", {"character": "@Irène", "gauge": "PV", "change": "1d3", "reason": "Un bandage de fortune"}),
)

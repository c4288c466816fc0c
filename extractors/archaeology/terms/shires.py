"""Former counties and larger islands, which records name all the time and the world's gazetteer lacks.

Each has a rough centre and a radius in kilometres that takes in nearly all of it. A language model wrote them.
"""

SHIRES: tuple[tuple[str, float, float, int], ...] = (
    # Scotland
    ("Argyll|Argyllshire", 56.2, -5.5, 110), ("Ayrshire", 55.45, -4.55, 55), ("Banffshire", 57.5, -3.0, 55),
    ("Berwickshire", 55.78, -2.4, 35), ("Caithness", 58.43, -3.45, 40), ("Dumfriesshire", 55.18, -3.5, 50),
    ("Dunbartonshire", 56.05, -4.6, 45), ("Forfarshire", 56.72, -2.92, 40), ("Galloway", 54.95, -4.35, 60),
    ("Inverness-shire", 57.1, -5.0, 170), ("Kincardineshire", 56.95, -2.4, 35), ("Kinross-shire", 56.2, -3.45, 15),
    ("Kirkcudbrightshire", 55.0, -4.05, 45), ("Lanarkshire", 55.62, -3.85, 45), ("Nairnshire", 57.5, -3.85, 20),
    ("Peeblesshire", 55.63, -3.3, 30), ("Perthshire", 56.55, -3.9, 65), ("Roxburghshire", 55.42, -2.65, 40),
    ("Ross and Cromarty|Ross-shire", 57.65, -5.1, 130), ("Selkirkshire", 55.48, -3.05, 25),
    ("Sutherland", 58.25, -4.5, 60), ("Wigtownshire", 54.87, -4.7, 35), ("Kintyre", 55.55, -5.58, 40),
    ("Grampian", 57.3, -2.7, 75), ("Tayside", 56.6, -3.5, 75), ("Strathclyde", 55.85, -4.9, 140),
    ("Arran|Isle of Arran", 55.58, -5.24, 20), ("Barra|Isle of Barra", 56.98, -7.47, 10),
    ("Benbecula", 57.45, -7.32, 10), ("Bute|Isle of Bute", 55.83, -5.1, 15), ("Coll|Isle of Coll", 56.63, -6.56, 12),
    ("Colonsay", 56.07, -6.21, 10), ("Fair Isle", 59.53, -1.63, 5), ("Fetlar", 60.6, -0.87, 8),
    ("Harris|Isle of Harris", 57.9, -6.85, 25), ("Hoy", 58.83, -3.3, 12), ("Iona", 56.33, -6.41, 5),
    ("Islay|Isle of Islay", 55.76, -6.22, 25), ("Jura|Isle of Jura", 55.97, -5.9, 25),
    ("Lewis|Isle of Lewis", 58.2, -6.6, 40), ("Mull|Isle of Mull", 56.45, -6.0, 30), ("North Uist", 57.6, -7.3, 18),
    ("Rousay", 59.17, -3.03, 7), ("Sanday", 59.25, -2.55, 12), ("Skye|Isle of Skye", 57.35, -6.25, 50),
    ("South Uist", 57.25, -7.32, 20), ("St Kilda", 57.81, -8.58, 8), ("Tiree|Isle of Tiree", 56.5, -6.88, 12),
    ("Unst", 60.75, -0.88, 12), ("Westray", 59.29, -2.96, 10), ("Yell", 60.61, -1.1, 15),
    # England
    ("Cumberland", 54.7, -3.05, 60), ("Huntingdonshire", 52.37, -0.22, 30), ("Middlesex", 51.55, -0.28, 25),
    ("Northamptonshire", 52.3, -0.87, 50), ("Westmorland", 54.45, -2.65, 40), ("Dartmoor", 50.57, -3.92, 22),
    ("Humberside", 53.8, -0.5, 50), ("Bedfordshire", 52.07, -0.45, 30),
    ("Berkshire", 51.45, -1.05, 50), ("Cheshire", 53.2, -2.55, 42), ("Cleveland", 54.57, -1.15, 28),
    ("Cumbria", 54.6, -2.95, 65), ("Merseyside", 53.45, -2.92, 28), ("Tyne and Wear", 54.95, -1.55, 20),
    ("Greater Manchester", 53.5, -2.3, 28), ("South Yorkshire", 53.48, -1.32, 35), ("West Yorkshire", 53.75, -1.68, 35),
    # Wales
    ("Brecknockshire|Breconshire", 52.0, -3.42, 38), ("Caernarfonshire|Caernarvonshire", 53.05, -4.15, 50),
    ("Clwyd", 53.1, -3.3, 42), ("Dyfed", 52.0, -4.35, 70), ("Glamorgan|Glamorganshire", 51.6, -3.65, 50),
    ("Gwent", 51.72, -2.95, 30), ("Merionethshire|Merioneth|Meirionnydd", 52.82, -3.8, 40),
    ("Montgomeryshire", 52.6, -3.43, 38), ("Radnorshire", 52.27, -3.27, 28),
    ("Mid Glamorgan", 51.65, -3.45, 30), ("South Glamorgan", 51.46, -3.33, 22), ("West Glamorgan", 51.66, -3.9, 30),
    # Ireland
    ("County Antrim|Antrim", 54.87, -6.23, 50), ("County Armagh|Armagh", 54.3, -6.58, 32),
    ("County Down|Down", 54.38, -5.9, 45), ("County Dublin", 53.4, -6.28, 30),
    ("County Fermanagh|Fermanagh", 54.35, -7.63, 38), ("County Tyrone|Tyrone", 54.6, -7.2, 50),
    ("County Londonderry|County Derry", 54.92, -6.85, 40),
)  # fmt: skip
"""Names, with a bar between them; latitude; longitude; radius."""

SHORT_NAMES = {
    "beds": "bedfordshire", "berks": "berkshire", "bucks": "buckinghamshire", "cambs": "cambridgeshire",
    "derbys": "derbyshire", "devonshire": "devon", "dorsetshire": "dorset", "glos": "gloucestershire",
    "hants": "hampshire", "herts": "hertfordshire", "hunts": "huntingdonshire", "lancs": "lancashire",
    "leics": "leicestershire", "lincs": "lincolnshire", "middx": "middlesex", "morayshire": "moray",
    "northants": "northamptonshire", "notts": "nottinghamshire", "oxon": "oxfordshire", "salop": "shropshire",
    "somersetshire": "somerset", "staffs": "staffordshire", "warks": "warwickshire", "wilts": "wiltshire",
    "worcs": "worcestershire", "yorks": "yorkshire", "fifeshire": "fife", "zetland": "shetland",
    "cardiganshire": "ceredigion", "east yorkshire": "east riding of yorkshire",
}  # fmt: skip
"""Counties' abbreviations and older names, as keys."""

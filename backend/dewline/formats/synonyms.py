"""The words that labels and column names are made of, in English, Portuguese, Spanish and French, without accents."""

from dewline.formats.decoding import Numbers

# A channel's words go under its id, at the top: a word that is listed twice is of the earlier kind.
_TABLE = {
    "temperature": "temperature temperatures temperatura temperaturas temp tempr tmp tair temperatur",
    "humidity": "humidity humid humi hum hmd rh relh umidade umid umi humidade humedad humed humidite hygrometrie",
    "soil": "soil ground substrate vwc solo terra substrato suelo tierra sustrato terre",
    "moisture": "moisture moist",
    "light": "light ldr luminosity brightness illumination photoresistor photocell sunlight luz lum luminosidade "
    "iluminacao claridade luminosidad iluminacion lumiere luminosite",
    "time": "time timestamp datetime date ts epoch unix unixtime created datahora data hora horario tempo fecha "
    "tiempo heure temps horodatage millis uptime elapsed",
    # Another quantity, or a figure about this one that is not its present value.
    "other": "dew dewpoint dewpt dp point pt orvalho rocio rosee heat index idx indice calor chaleur feels feel felt "
    "apparent aparente sensacao sensacion ressentie chill windchill thw thsw wet wetbulb umido humedo humide mouille "
    "globe virtual potential max maximum maxima maximo maxi maximale min minimum minima minimo mini minimale hi high "
    "highest low lo lowest std stdev sd delta diff change trend range sum cpu gpu core chip board mcu rtc battery "
    "batt bat bateria water agua eau sea leaf folha foliar hoja feuille grass surface set setpoint target desired "
    "threshold limit limite limiar umbral seuil alvo alarm alert alerta absolute abs absoluta absolue specific "
    "deficit pressure pressao presion pression status state estado etat flag qc quality error err erro offset "
    "calibration correction accuracy resolution pin pino interval intervalo delay count forecast previsao predicted "
    "color colour led lamp relay rele switch digital ph ec conductivity salinity tension uv unit units",
    "air": "air ar aire ambient ambiente ambiental ambiante atmospheric atmosferica seco seche sec dry",
    "indoor": "in indoor inside internal int interna interno interior interieur interieure",
    # Words that say nothing against a label.
    "filler": "out outdoor outside external ext externa externo exterior exterieur exterieure relative relativa rel "
    "bulb bulbo hourly horaria current atual actual actuelle now ins inst instantanea avg average mean media med "
    "moyenne level nivel niveau intensity intensidade intensidad intensite incidencia value valor valeur val "
    "reading leitura lectura sensor capteur dht sht am is the of do da de del du la el l d em en m deg degree "
    "degrees graus grados degres content",
    "c": "c oc degc celsius centigrade centigrados",
    "f": "f degf fahrenheit farenheit",
    "k": "k kelvin",
    "percent": "% percent percentage pct perc porcento porcentagem percentual porcentaje pourcentage",
    "counts": "raw adc counts analog analogico analogica analogique bruto bruta brut crudo",
    "foreign": "lux lx klux v mv volt volts voltage tensao pa kpa hpa cb cbar ohm ohms kohm w wm umol ppm g kg mm",
}
KIND = {word: kind for kind, words in reversed(_TABLE.items()) for word in words.split()}

# These mean a channel only when they are the whole label.
_INITIALS = {"temperature": "t ta", "humidity": "h hr u ur", "soil": "sm sol"}
INITIALS = {word: channel for channel, words in _INITIALS.items() for word in words.split()}

# Known words that a sketch also prints in place of a number.
STATES = {"dry", "wet", "moist", "seco", "umido", "humedo", "high", "low", "error", "err", "erro"}

STATIONS = {"station", "device", "node", "site", "location", "estacao", "estacion", "dispositivo"}

_TIME_PARTS = {
    "year": "year yr yyyy ano annee",
    "month": "month mo mm mes mois",
    "day": "day dy dd dia jour",
    "hour": "hour hr hh hora heure",
    "minute": "minute min mn minuto",
    "second": "second sec ss segundo seconde",
}
TIME_PARTS = {word: part for part, words in _TIME_PARTS.items() for word in words.split()}

_DURATIONS: dict[Numbers, str] = {
    "ms": "ms millis millisecond milliseconds msec milissegundos milisegundos",
    "s": "s sec secs second seconds seg segundos secondes",
    "min": "min mins minutes minutos",
}
DURATIONS = {word: unit for unit, words in _DURATIONS.items() for word in words.split()}

_MONTHS = (
    "jan ene, feb fev fév, mar, apr abr avr, may mai, jun juin, "
    "jul juil, aug ago aou aoû, sep set, oct out, nov, dec dez dic déc"
)
MONTHS = {name: number for number, names in enumerate(_MONTHS.split(","), start=1) for name in names.split()}

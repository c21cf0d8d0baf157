"""The words that addresses are made of, in the Latin, Cyrillic and Greek scripts."""

import regex

from evals.sanitizer.detect.words import listed

STREETS = listed(
    """street st avenue ave av road rd lane ln boulevard blvd terrace crescent highway hwy parkway
    pkwy mews ct cres plaza"""
)
# These end a street's name too, but also have an everyday sense.
MAYBE_STREETS = listed(
    """drive dr way court place pl close square sq circle cir trail row walk hill park gardens grove
    green loop alley parade quay wharf rise view heights ridge crossing point pike path route real
    broadway esplanade expressway freeway turnpike circuit nagar marg"""
)
LIKELY_STREETS = listed("drive dr court place way close circle square grove gardens parade trail")
NOT_STREETS = listed("hard flash test wheel thumb usb tennis food star different")
# Other languages put the word for a street before its name, or between the name and the number.
FOREIGN_STREETS = listed(
    """rue chemin allée impasse quai calle avenida avda carrer carrera paseo camino rua rúa travessa
    praça alameda estrada viale piazza corso vicolo strada str ul ulica aleja trg jalan jl utca út
    útja tér rkp krt straße strasse platz gasse allee vei vej gade väg gata cesta sokak sok sk
    caddesi cad mah náměstí ул улица проспект пр пер вул οδός"""
)
COMPOUND = regex.compile(
    r"\p{L}{2,}(?:stra(?:ß|ss)e|str|weg|gasse|platz|allee|damm|ufer|straat|laan|gracht|plein|kade"
    r"|vej|gade|vænget|gatan|vägen|gränd|veien|vegen|gata|katu|tie|kuja|stræti|braut|vegur|ova|ská)"
)
UNITS = listed(
    """apt apartment flat suite ste unit floor fl building bldg block blk bis plot house
    sector box psc piso кв д"""
)

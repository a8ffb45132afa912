"""The tables that the questions are about. Expected values come from these frames, by plain pandas."""

import numpy as np
import pandas as pd

from tests.conftest import PENGUINS

_random = np.random.default_rng(7)


def _orders(rows=240):
    placed = pd.Timestamp("2021-01-01") + pd.to_timedelta(_random.integers(0, 1095, rows), unit="D")
    quantity, price = _random.integers(1, 30, rows), _random.lognormal(3, 0.6, rows).round(2)
    return pd.DataFrame(
        {
            "order_id": np.arange(1001, 1001 + rows),
            "order_date": placed,
            "delivery_date": placed + pd.to_timedelta(_random.integers(1, 15, rows), unit="D"),
            "city": _random.choice(["Leeds", "New York", "Oslo", "Porto"], rows, p=[0.4, 0.3, 0.2, 0.1]),
            "payment": _random.choice(["Cash", "Credit card", "Voucher"], rows, p=[0.5, 0.3, 0.2]),
            "quantity": quantity,
            "price": price,
            "revenue": (quantity * price).round(2),
            "discount": _random.choice([0, 0.05, 0.1, 0.25], rows),
            "returned": _random.choice(["yes", "no"], rows, p=[0.2, 0.8]),
        }
    )


def _staff(rows=150):
    age = _random.integers(19, 66, rows)
    return pd.DataFrame(
        {
            "name": [f"{first} {chr(65 + at // 26)}{chr(97 + at % 26)}ley" for at, first in enumerate(["Kim"] * rows)],
            "department": _random.choice(["Finance", "Legal", "Support"], rows, p=[0.3, 0.2, 0.5]),
            "gender": _random.choice(["F", "M"], rows),
            "age": age,
            "grade": _random.integers(1, 4, rows),
            "salary": (20_000 + 600 * age + _random.lognormal(8.5, 0.8, rows)).round(2),
            "bonus": np.where(_random.random(rows) < 0.15, np.nan, _random.normal(2000, 400, rows).round(2)),
            "remote": _random.integers(0, 2, rows),
        }
    )


def _parcels(rows=200):
    return pd.DataFrame(
        {
            "parcel_id": np.arange(1, rows + 1),
            "courier": _random.choice(["Hermod", "Swift", "Zed"], rows),
            "service": _random.choice(["Standard", "Express", "Economy"], rows, p=[0.5, 0.3, 0.2]),
            "dest": _random.choice(["AMS", "BRU", "CPH", "DUB"], rows),
            "route_mi": _random.integers(20, 900, rows),
            "weight_kg": _random.lognormal(1, 0.5, rows).round(2),
            "gv_weight": _random.normal(3500, 300, rows).round(1),
            "duration_min": _random.gamma(4, 15, rows).round(1),
            "dep_delay": _random.exponential(10, rows).round(1),
            "arr_delay": _random.exponential(15, rows).round(1),
            "damage": _random.uniform(0, 4, rows).round(2),
            "rating": np.where(_random.random(rows) < 0.2, np.nan, _random.uniform(1, 5, rows).round(1)),
            "insured": _random.choice(["yes", "no"], rows),
        }
    )


penguins, orders, staff, parcels = pd.read_csv(PENGUINS), _orders(), _staff(), _parcels()
towns = pd.DataFrame(
    {
        "town": np.repeat(["Alden", "Brill", "Corby", "Dunn"], 3),
        "year": [2000, 2010, 2020] * 4,
        "population": [9000, 9400, 9900, 200, 900, 610, 5000, 4100, 4300, 400, 450, 150],
        "rainfall": [61.5, 70.1, 58.2, 80.4, 66.0, 91.3, 55.5, 59.9, 62.7, 73.1, 75.8, 49.6],
    }
)
tickets = pd.DataFrame(
    {
        "ticket_id": orders.order_id,
        "team": orders.city,
        "opened_at": orders.order_date,
        "closed_at": orders.delivery_date.mask(orders.index % 5 == 0),
    }
)
meters = pd.DataFrame({"household": staff.age, "kwh": staff.salary / 100, "amount_due": staff.bonus / 20})
# An order has a row for each product, and two customers share a name.
_bought = orders.index // 3 + orders.index // 100
lines = pd.DataFrame(
    {
        "order_id": 5000 + _bought,
        "order_date": orders.order_date[_bought].to_numpy(),
        "customer_id": [f"C-{100 + at % 70}" for at in _bought],
        "customer_name": staff.name[_bought % 70 % 69].to_numpy(),
        "city": orders.city[_bought].to_numpy(),
        "sales": orders.revenue,
        "profit": (orders.revenue / 5 - orders.price).round(2),
        "discount": orders.discount,
    }
)
people = staff[["department", "gender", "age"]].assign(
    Attrition=np.where(staff.age % 4 == 0, "Yes", "No"),
    OverTime=np.where(staff.remote == 1, "Yes", "No"),
    MonthlyIncome=(staff.salary / 12).round(),
    PercentSalaryHike=staff.age % 15,
    Education=np.where(staff.grade == 1, "Master", "Bachelor"),
    Field=np.where(staff.age % 3 == 0, "Technical Degree", "Medical"),
)
players = pd.DataFrame(
    {
        "name": staff.name.mask(staff.index == 1, staff.name[0]),
        "team": [f"Team {chr(65 + at % 12)}" for at in staff.index],
        "HR": staff.age * 7 % 41,
        "games": 100 + staff.salary // 1000,
        "walks": staff.age + staff.grade,
        "retired": np.where(staff.remote == 1, "retired", "not retired"),
    }
)
flights = pd.DataFrame(
    {
        "month": orders.order_date.dt.month,
        "day": orders.order_date.dt.day,
        "hour": orders.quantity % 24,
        "minute": orders.quantity * 2,
        "flight": 100 + orders.index * 7 % 83,
        "origin": orders.city,
        "delay": orders.price - 15,
    }
)
_days = pd.date_range("2023-03-01", periods=60)
weather = pd.DataFrame(
    {
        "city": np.repeat(["Graz", "Lund", "Metz", "Pula", "Riga"], len(_days)),
        "date": np.tile(_days, 5),
        "high": _random.normal(14, 5, 300).round(1),
        "low": _random.normal(3, 4, 300).round(1),
        "events": _random.choice(["Rain", "Snow", "Fog", "Fog, Snow", "Rain, Snow"], 300),
    }
)
accounts = pd.DataFrame(
    {"district": 61_000 + 37 * staff.index, "customer_service_calls": staff.age % 7, "churn": people.Attrition}
).assign(balance=staff.salary, debt=staff.salary / staff.age)
pizzaplace = pd.DataFrame({"id": lines.order_id, "date": lines.order_date, "name": orders.payment, "size": orders.city})
pizzaplace = pizzaplace.assign(price=orders.price).head(211)
use_of_force = pd.DataFrame(
    {
        "at": orders.order_date,
        "force_type": orders.payment.map({"Cash": "Hold", "Credit card": "Spray", "Voucher": "Dog"}),
        "action": np.where(orders.discount > 0.2, "Restraint until the subject lost balance", "Push"),
        "subject_injury": orders.returned.mask(orders.index % 3 > 0),
        "area": orders.city,
    }
)
TABLES = {"penguins": penguins, "orders": orders, "staff": staff, "towns": towns, "parcels": parcels}
TABLES |= {"tickets": tickets, "meters": meters, "lines": lines, "people": people}
TABLES |= {"players": players, "flights": flights, "weather": weather, "accounts": accounts}
TABLES |= {"pizzaplace": pizzaplace, "use_of_force": use_of_force}

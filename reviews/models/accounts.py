from typing import ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.db import models
from django.db.models.functions import Lower


class User(AbstractBaseUser):
    email = models.EmailField(unique=True)
    name = models.CharField(max_length=100)
    is_active = models.BooleanField(default=True)
    is_fictional = models.BooleanField(default=False, help_text="A practice partner, who cannot sign in.")

    CAN_SIGN_IN = models.Q(is_active=True) & ~models.Q(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    USERNAME_FIELD = EMAIL_FIELD = "email"
    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    class Meta:
        constraints = [
            models.CheckConstraint(condition=models.Q(email=Lower("email")), name="email_is_lower_case"),
            models.CheckConstraint(
                condition=models.Q(is_fictional=False) | models.Q(is_active=False), name="fictional_cannot_sign_in"
            ),
        ]

    def __str__(self) -> str:
        return self.name or self.email
